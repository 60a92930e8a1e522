import StrataDomain
import StrataPresentation

/// Lets an add-on's error or recovery give its own advice.
package protocol HasShellAdvice {
    /// Nil leaves the advice to the error's `Recovery`.
    var advice: String? { get }
}

extension UserMessage {
    /// The recovery, as something to do in this shell.
    package var advice: String {
        if case .addOn(let error) = error, let own = (error.base as? any HasShellAdvice)?.advice { return own }
        if case .addOn(let other) = recovery, let own = (other.value as? any HasShellAdvice)?.advice { return own }
        return switch recovery {
        case .retry(after: .zero?): "Run retry to start it again."
        case .retry(let wait): wait.map { "Try again in \($0.spelled)." } ?? "Try again later."
        case .allowMoreTime: "Try again, or allow more time with --timeout."
        case .signIn: "Sign in with login."
        case .correctInput: "Correct it and try again."
        case .lookUp: whereToLook
        case .reviewLatest: "Look at the latest state and, if you still want it, run the command again."
        case .addAgain: "Add it again if you still want it."
        case .removeReferences: "Delete those first, or point them at another."
        case .checkBeforeRepeating: "Check before you repeat it."

        case .checkConnection: "Check your connection, and that it is running."
        case .checkAddress: "Check its address and your connection."
        case .checkServer: "Check the base path in its URL."
        case .trustAuthority: "For a private authority, give --ca a PEM file."
        case .checkPinnedKey: "Check the pin, and that the address is https."
        case .useEncryption: "Use https, or accept that with --allow-http."
        case .askAdministrator: "Ask whoever runs the server."

        case .freeSpace: "Free some space."
        case .checkFile: "Check the path and its permissions."
        case .moveFileAside: "It was left as it is. Move it aside to start afresh."
        case .unlockKeyring: "Unlock it, or sign in again with login."
        case .upgrade: "It was left as it is. Upgrade to use it."
        case .showDetails, .addOn: "Run why for the details."
        case .goOnline: "Go online, and try again."
        }
    }

    private var whereToLook: String {
        switch error {
        case .notFound(.user): "Check the id; whoami shows your own."
        case .notFound(.server):
            "Give the name of a server that was added, or a whole URL such as https://host/api/v1."
        default: "Find it with its collection's list command. Outside the shell, a name does not stand for an id."
        }
    }
}
