/// What the user can do about the engine's own errors. It is wrapped in `Recovery.addOn`.
public enum EngineRecovery: Hashable, Sendable {
    case sync
    case sendOrDiscardUnsent
    /// The user sends the rest of an interrupted command, or undoes the command if `canUndo` is true.
    case finishOrUndo(canUndo: Bool)
    /// The write stays in the outbox under this number, until the user chooses their own version or the server's.
    case resolveConflict(entry: Int)
    /// The write is kept in the outbox, to be sent later.
    case openOutbox(entry: Int?)
    /// The user corrects a settings file in an editor.
    case correctFile
}

extension Recovery {
    /// Wraps one of the engine's recoveries.
    public static func engine(_ recovery: EngineRecovery) -> Recovery { .addOn(OtherReason(recovery)) }

    /// The recovery that `engine(_:)` has wrapped. Nil for any other recovery.
    public var engineRecovery: EngineRecovery? {
        if case .addOn(let other) = self { other.value as? EngineRecovery } else { nil }
    }
}

extension EngineError: WordedAddOnError {
    package var wording: Wording {
        switch self {
        case .parked(let entry, .invalidInput(let errors)):
            Wording("That was not accepted.", .engine(.openOutbox(entry: entry)), errors.map(\.detail))
        case .parked(let entry, let reason):
            Wording(
                reason.wording.text,
                reason.canBeResolved ? .engine(.resolveConflict(entry: entry)) : .engine(.openOutbox(entry: entry)),
                reason.wording.details)
        case .unsettled(let entry, let failure): Self.wording(ofUnsettled: entry, after: failure)
        case .notStored: Wording("That is not stored on this machine.", .engine(.sync))
        case .notBuiltIn(let name): Wording("\(name) is not built into this app.", .showDetails)
        case .misconfigured(let place, let path): Wording("\(path) has a mistake at \(place).", .engine(.correctFile))

        case .signInDeclined: Wording("The sign-in was declined in the browser.", .signIn)
        case .codeExpired: Wording("The code expired before it was used.", .signIn)

        case .noPicture: Wording("That item has no picture.", .lookUp)
        case .noOutboxEntry(let number): Wording("The outbox has no entry \(number).", .lookUp)
        case .nothingToUndo: Wording("There is nothing to undo.", .lookUp)
        case .cannotBeUndone(let name):
            Wording("The last command that wrote was \(name), which cannot be undone.", .lookUp)

        case .unsentWrites(let count):
            Wording("That would lose \(count.counting("unsent write")).", .engine(.sendOrDiscardUnsent))
        case .lostOrDeleted(let title):
            Wording(
                "The write to “\(title)” never arrived, or has been reversed since; this server cannot tell which.",
                .reviewLatest)
        case .resultAlreadyOnServer(let title):
            Wording(
                "“\(title)” already has the result of your change. Either your change was saved, or someone else made the "
                    + "same change; this server cannot tell which.", .reviewLatest)
        case .waitsFor(let title, let entry):
            Wording("An earlier write to “\(title)” is still in the outbox.", .engine(.openOutbox(entry: entry)))
        case .importedRows(let errors):
            Wording(
                "Some records have changed since the file was exported, so nothing was imported.", .reviewLatest,
                errors.map(\.detail))
        case .changedSincePlan:
            Wording("Some of those records have changed meanwhile, so nothing was written.", .reviewLatest)
        case .unfinishedCommand(let left, let canUndo):
            Wording(
                "An earlier command is not finished, and has \(left.counting("write")) left. Nothing new was written.",
                .engine(.finishOrUndo(canUndo: canUndo)))
        case .pictureMayHaveChanged(let title):
            Wording(
                "“\(title)” was changed elsewhere, and may have a newer picture, so yours was not saved.", .reviewLatest
            )

        case .unreadableRows(let rows): Wording(rows.sentence + " This needs every one.", .askAdministrator)
        case .pagingStuck: Wording("The server's pages lead nowhere.", .askAdministrator)
        case .listKeptChanging: Wording("The list kept changing while it was read.", .retry(after: nil))
        }
    }

    private static func wording(ofUnsettled entry: Int?, after failure: AppError?) -> Wording {
        let subject = failure.map { $0.wording.text + " The change" } ?? "An earlier attempt"
        let recovery = entry == nil ? Recovery.checkBeforeRepeating : .engine(.openOutbox(entry: entry))
        var wording = Wording(subject + " may or may not have been saved.", recovery)
        wording.isAboutUnknownOutcome = true
        return wording
    }

    package var code: (name: String, status: Int32) {
        switch self {
        case .parked(_, let reason): UserMessage(reason).code
        case .unsettled: ("outcome_unknown", 10)
        case .notStored: ("network_unavailable", 8)
        case .notBuiltIn: ("unsupported", 1)
        case .misconfigured: ("storage", 1)
        case .signInDeclined, .codeExpired: ("unauthorized", 4)
        case .noPicture, .noOutboxEntry, .nothingToUndo, .cannotBeUndone: ("not_found", 6)
        case .unsentWrites, .lostOrDeleted, .resultAlreadyOnServer, .waitsFor, .importedRows, .changedSincePlan,
            .unfinishedCommand,
            .pictureMayHaveChanged:
            ("conflict", 7)
        case .unreadableRows, .pagingStuck, .listKeptChanging: ("decoding", 9)
        }
    }
}

extension AppError {
    fileprivate var canBeResolved: Bool {
        if case .lostOrDeleted = engineError { return true }
        if case .resultAlreadyOnServer = engineError { return true }
        return switch self {
        case .conflict(.changedElsewhere), .conflict(.deletedElsewhere): true
        default: false
        }
    }
}
