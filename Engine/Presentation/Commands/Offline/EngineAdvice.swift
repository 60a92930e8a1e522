extension EngineError: HasShellAdvice {
    package var advice: String? {
        switch self {
        case .noPicture: "Give it one with image upload."
        case .noOutboxEntry: "It may have been sent meanwhile; outbox lists what is left."
        case .nothingToUndo: "undo goes back one command, and is not itself undone."
        case .cannotBeUndone: "undo does not reach past it. Make the change again by hand."
        default: nil
        }
    }
}

extension EngineRecovery: HasShellAdvice {
    package var advice: String? {
        switch self {
        case .openOutbox(let entry):
            "It waits in the outbox\(entry.map { " as entry \($0)" } ?? ""); outbox shows how to settle it."
        case .correctFile: "Correct it in an editor; it was left as it is."
        case .sync: "Fetch it while you are online; sync brings everything."
        case .sendOrDiscardUnsent: "Run sync first, or give --discard-unsent."
        case .finishOrUndo(let canUndo):
            "Run sync to finish it, \(canUndo ? "undo to take it back, " : "")or outbox discard to give up the rest; outbox lists its writes."
        case .resolveConflict(let entry): "The write waits in the outbox; settle it with outbox resolve \(entry)."
        }
    }
}
