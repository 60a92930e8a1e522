import EnginePresentation
import Testing

struct EngineWordingTests {
    static let rows: [(error: AppError, words: String, recovery: Recovery, status: Int32)] = [
        (.engine(.notStored), "not stored on this machine", .engine(.sync), 8),
        (.engine(.signInDeclined), "declined", .signIn, 4),
        (.engine(.codeExpired), "code expired", .signIn, 4),
        (.engine(.noPicture), "no picture", .lookUp, 6),
        (.engine(.nothingToUndo), "nothing to undo", .lookUp, 6),
        (.engine(.noOutboxEntry(3)), "no entry 3", .lookUp, 6),
        (.engine(.cannotBeUndone("image upload")), "was image upload", .lookUp, 6),
        (.engine(.unsentWrites(2)), "lose 2 unsent writes", .engine(.sendOrDiscardUnsent), 7),
        (.engine(.resultAlreadyOnServer(title: "A")), "“A” already has the result", .reviewLatest, 7),
        (.engine(.lostOrDeleted(title: "A")), "“A” never arrived", .reviewLatest, 7),
        (
            .outcomeUnknown(cause: nil, entry: 3), "An earlier attempt may or may not", .engine(.openOutbox(entry: 3)),
            10
        ),
        (
            .outcomeUnknown(cause: .timedOut, entry: 4), "in time. The change may or may not",
            .engine(.openOutbox(entry: 4)), 10
        ),
        (.engine(.waitsFor(title: "A", entry: 3)), "earlier write to “A”", .engine(.openOutbox(entry: 3)), 7),
        (.engine(.unfinishedCommand(left: 1)), "1 write left", .engine(.finishOrUndo(canUndo: true)), 7),
        (.engine(.importedRows([])), "since the file was exported", .reviewLatest, 7),
        (.engine(.pictureMayHaveChanged(title: "A")), "newer picture", .reviewLatest, 7),
        (.engine(.changedSincePlan), "changed meanwhile", .reviewLatest, 7),
        (
            .engine(.unreadableRows([UnreadableRow(id: "7", field: "a.price")])), "7 has no usable price",
            .askAdministrator, 9
        ),
        (.engine(.pagingStuck), "lead nowhere", .askAdministrator, 9),
        (.engine(.listKeptChanging), "kept changing", .retry(after: nil), 9),
        (.engine(.notBuiltIn("CSV")), "CSV is not built", .showDetails, 1),
        (.engine(.misconfigured(place: "url", path: "/a")), "mistake at url", .engine(.correctFile), 1),
        (
            .engine(.parked(entry: 3, reason: .invalid("name", .required))), "not accepted",
            .engine(.openOutbox(entry: 3)), 3
        ),
        (
            .engine(.parked(entry: 3, reason: .conflict(.deletedElsewhere(title: "A")))), "“A” was deleted",
            .engine(.resolveConflict(entry: 3)), 7
        ),
    ]

    @Test(arguments: rows.indices)
    func eachFailureHasItsWordsItsRecoveryAndItsExitStatus(index: Int) {
        let row = Self.rows[index]
        let message = UserMessage(row.error)
        #expect(message.text.contains(row.words))
        #expect(message.recovery == row.recovery)
        #expect(message.code.status == row.status)
    }
}
