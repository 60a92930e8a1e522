import StrataDomain
import StrataPresentation

extension UserMessage {
    /// The recovery, as something to do in this shell.
    package var advice: String {
        switch recovery {
        case .retry(after: .zero?): "Run retry to start it again."
        case .retry(let wait): wait.map { "Try again in \($0.spelled)." } ?? "Try again later."
        case .allowMoreTime: "Try again, or allow more time with --timeout."
        case .signIn: "Sign in with login."
        case .correctInput: "Correct it and try again."
        case .lookUp: whereToLook
        case .reviewLatest: "Look at the latest state and, if you still want it, run the command again."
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
        case .correctFile: "Correct it in an editor; it was left as it is."
        case .moveFileAside: "It was left as it is. Move it aside to start afresh."
        case .unlockKeyring: "Unlock it, or sign in again with login."
        case .upgrade: "It was left as it is. Upgrade to use it."
        case .showDetails: "Run why for the details."
        // Only the engine's failures have the rest.
        case .sendOrDiscardUnsent: "Run sync first, or give --discard-unsent."

        case .finishOrUndo where !canUndoJob:
            "Run sync to finish it, or outbox discard to give up the rest; outbox lists its writes."
        case .finishOrUndo:
            "Run sync to finish it, undo to take it back, or outbox discard to give up the rest; outbox lists its writes."
        case .goOnline: "Run it without --offline."
        case .sync: "Fetch it while you are online; sync brings everything."
        case .resolveConflict(let entry): "The write waits in the outbox; settle it with outbox resolve \(entry)."
        case .openOutbox(let entry):
            "It waits in the outbox\(entry.map { " as entry \($0)" } ?? ""); outbox shows how to settle it."
        }
    }

    private var canUndoJob: Bool {
        if case .conflict(.unfinishedCommand(_, let canUndo)) = error { canUndo } else { true }
    }

    private var whereToLook: String {
        switch error {
        case .notFound(.user): "Check the id; whoami shows your own."
        case .notFound(.picture): "Give it one with image upload."
        case .notFound(.outboxEntry): "It may have been sent meanwhile; outbox lists what is left."
        case .notFound(.commandToUndo): "undo goes back one command, and is not itself undone."
        case .notFound(.wayToUndo): "undo does not reach past it. Make the change again by hand."
        case .notFound(.server):
            "Give the name of a server that was added, or a whole URL such as https://host/api/v1."
        default: "Find it with its collection's list command. Outside the shell, a name does not stand for an id."
        }
    }
}
