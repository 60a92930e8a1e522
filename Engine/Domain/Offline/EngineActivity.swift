/// What the engine has to tell while it works.
public enum EngineActivity: Equatable, Sendable {
    /// The server has lost changes that the stored copies had. They were saved in these files, and are read afresh.
    case serverWentBack(savedCopies: [String])
    /// A write that was not this command's own has left, and the server passed over these of its values.
    case earlierWritePartlySaved([FieldError])
    case progress(Job, done: Int, total: Int?)

    /// The kinds of long work that report their progress.
    public enum Job: Sendable {
        case transferringBytes, sendingWrites, fetchingRecords, checkingRecords
    }
}

/// Hears of the engine's work too, from any thread. Of background work it hears only what the user must know.
public protocol EngineObserver: ActivityObserver {
    func observe(_ activity: EngineActivity)
}
