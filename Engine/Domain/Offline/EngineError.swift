/// The errors that only the engine throws. They are wrapped in `AppError.addOn`.
///
///     if case .parked(let entry, _) = error.engineError { … }
public indirect enum EngineError: AddOnError {
    /// A write stays in the outbox until the user decides what to do with it.
    case parked(entry: Int, reason: AppError)
    /// The cause of an `outcomeUnknown` error whose write is in the outbox. `failure` is nil if an earlier command sent
    /// the write.
    case unsettled(entry: Int?, failure: AppError?)
    /// The requested data is not stored on this machine.
    case notStored
    /// This build lacks the named feature, whatever the server can do.
    case notBuiltIn(String)
    /// The settings file at `path` has a mistake at `place`.
    case misconfigured(place: String, path: String)

    // Signing in through a browser.
    case signInDeclined, codeExpired

    // Something was not found.
    case noPicture
    case noOutboxEntry(Int)
    case nothingToUndo
    /// The last command that wrote, which has this name, cannot be undone.
    case cannotBeUndone(String)

    // Conflicts.
    /// Signing out, or removing a server, would lose this many writes.
    case unsentWrites(Int)
    /// The write is not visible on the server. Either it never arrived or someone has reversed it, and the server
    /// cannot tell which.
    case lostOrDeleted(title: String)
    /// The reply to a `+=` or `-=` was lost, and the record already has the value that it would have produced. Someone
    /// else may have made the same change.
    case resultAlreadyOnServer(title: String)
    /// An earlier write to the record with this title must be sent or discarded first.
    case waitsFor(title: String, entry: Int?)
    /// These rows of an imported file conflict with the current state of their records.
    case importedRows([FieldError])
    case changedSincePlan
    /// An earlier command has this many writes left to send.
    case unfinishedCommand(left: Int, canUndo: Bool = true)
    /// An upload would replace a picture that the user may not have seen.
    case pictureMayHaveChanged(title: String)

    // The server's lists cannot be read completely.
    case unreadableRows([UnreadableRow])
    case pagingStuck, listKeptChanging

    /// True only for `notStored`, because the missing data can be fetched once the server is reachable.
    public var isOutage: Bool { self == .notStored }

    /// The failed request behind an `unsettled` write.
    public var cause: AppError? { if case .unsettled(_, let failure) = self { failure } else { nil } }

    /// The error as it is written in code, with a count in place of any list.
    public var summary: String {
        switch self {
        case .parked(_, let reason): "parked(\(reason.summary))"
        case .unsettled(_, let failure): failure?.summary ?? "earlier"
        case .importedRows(let errors): "importedRows(\(errors.count))"
        case .unreadableRows(let rows): "unreadableRows(\(rows.count))"
        default: String(describing: self)
        }
    }
}

extension AppError {
    /// Wraps one of the engine's errors.
    public static func engine(_ error: EngineError) -> AppError { .addOn(AnyAddOnError(error)) }

    /// The error for a write that may have been saved. `entry` is the write's number, if the outbox keeps the write.
    public static func outcomeUnknown(cause: AppError?, entry: Int?) -> AppError {
        if let cause, entry == nil { return .outcomeUnknown(cause: cause) }
        return .outcomeUnknown(cause: .engine(.unsettled(entry: entry, failure: cause)))
    }

    /// The arguments of `outcomeUnknown(cause:entry:)`. Nil for any other error.
    public var unknownOutcome: (cause: AppError?, entry: Int?)? {
        guard case .outcomeUnknown(let cause) = self else { return nil }
        guard case .unsettled(let entry, let failure) = cause.engineError else { return (cause, nil) }
        return (failure, entry)
    }

    /// The error that `engine(_:)` has wrapped. Nil for any other error.
    public var engineError: EngineError? {
        if case .addOn(let error) = self { error.base as? EngineError } else { nil }
    }
}
