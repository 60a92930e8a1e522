/// An event that the engine reports while it works.
public enum EngineActivity: Equatable, Sendable {
    /// The server has lost changes that the stored copies had, as after a restore from a backup. The old copies were
    /// saved in these files, and the collections are fetched again.
    case serverWentBack(savedCopies: [String])
    /// A write from an earlier command was sent, and the server ignored these values of that write.
    case earlierWritePartlySaved([FieldError])
    case progress(Job, done: Int, total: Int?)

    /// The kinds of long work that report their progress.
    public enum Job: Sendable {
        case transferringBytes, sendingWrites, fetchingRecords, checkingRecords
    }
}

/// An observer that also receives the engine's events, on any thread. Background work reports only the events that the
/// user must know about.
public protocol EngineObserver: ActivityObserver {
    func observe(_ activity: EngineActivity)
}
