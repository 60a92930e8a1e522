import StrataDomain
import StrataPresentation

/// Lets an error or a recovery give its own advice, if it is defined by a module that builds on this app.
package protocol HasShellAdvice {
    /// Return nil to use the advice for the error's `Recovery`.
    var advice: String? { get }
}

extension UserMessage {
    /// Turns the recovery into advice that uses this shell's commands and options.
    package var advice: String {
        if case .addOn(let error) = error, let own = (error.base as? any HasShellAdvice)?.advice { return own }
        if case .addOn(let other) = recovery, let own = (other.value as? any HasShellAdvice)?.advice { return own }
        return switch recovery {
        case .retry(after: .zero?): "Run retry to start it again."
        case .retry(let wait): wait.map { "Try again in \($0.displayText)." } ?? "Try again later."
        case .allowMoreTime: "Try again, or allow more time with --timeout."
        case .signIn: "Sign in with login."
        case .correctInput: "Correct the input and try again."
        case .lookUp: whereToLook
        case .reviewLatest: "Look at the latest data. If you still want your change, run the command again."
        case .addAgain: "Add it again if you still want it."
        case .removeReferences: "Delete those records first, or change their references."
        case .checkBeforeRepeating: "Check whether it was saved before you repeat the command."

        case .checkConnection: "Check your connection, and that the server is running."
        case .checkAddress: "Check the server's address and your connection."
        case .checkServer: "Check the base path in the server's URL."
        case .trustAuthority: "For a private certificate authority, pass its PEM file with --ca."
        case .checkPinnedKey: "Check the certificate pin, and that the address uses https."
        case .useEncryption: "Use https, or accept the risk with --allow-http."
        case .askAdministrator: "Ask whoever runs the server."

        case .freeSpace: "Free some space."
        case .checkFile: "Check the path and its permissions."
        case .moveFileAside: "The file was not changed. Rename it to start with a new file."
        case .unlockKeyring: "Unlock the keyring, or sign in again with login."
        case .upgrade: "The file was not changed. Upgrade the app to use it."
        case .showDetails, .addOn: "Run why for the details."
        case .goOnline: "Go online, and try again."
        }
    }

    private var whereToLook: String {
        switch error {
        case .notFound(.user): "Check the id; whoami shows your own."
        case .notFound(.server):
            "Give the name of a server that was added, or a whole URL such as https://host/api/v1."
        default: "Find the id with a list command."
        }
    }
}
