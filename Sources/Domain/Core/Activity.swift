/// Something under way that a front end may want to show.
public enum Activity: Equatable, Sendable {
    case requestStarted
    case requestEnded
    case waitingToRetry(after: AppError, delay: Duration, attempt: Int, of: Int?)
    /// The server has lost changes that the stored copies had. They were saved in these files, and are read afresh.
    case serverWentBack(savedCopies: [String])
    /// A write that was not this command's own has left, and the server passed over these of its values.
    case earlierWritePartlySaved([FieldError])

    case progress(Job, done: Int, total: Int?)

    public enum Job: Sendable {
        case transferringBytes, sendingWrites, fetchingRecords, checkingRecords
    }
}

/// Hears of the user's work as it happens, from any thread. Of background work it hears only what the user must know.
public protocol ActivityObserver: Sendable {
    func observe(_ activity: Activity)
}
