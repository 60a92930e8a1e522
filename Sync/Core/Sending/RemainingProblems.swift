/// Explains why entries are still in the outbox after a run.
struct RemainingProblems {
    let store: LocalStore
    let options: SendingOptions
    /// The first failure of the run that left an entry queued or unknown.
    let firstFailure: SyncError?

    /// One error for each kind of problem, the most serious first: an unknown write, a conflict, a delete of a record in
    /// use, and rejections. If there are none of those, it is the reason why the queued entries were not sent.
    func list() throws -> [SyncError] {
        var unknown: SyncError?
        if case .outcomeUnknown(_, let entry?) = firstFailure, options.reported.contains(entry) {
            unknown = firstFailure
        }
        var conflict: SyncError?
        var inUse: SyncError?
        var rejections: [(entry: Int, code: String?)] = []
        var reasons: [FieldProblem] = []
        var queued: OutboxEntry?
        func reject(_ entry: OutboxEntry, code: String?) {
            if !rejections.contains(where: { $0.code == code }) { rejections.append((entry.number, code)) }
        }
        try store.outbox.forEachEntry(among: options.reported) { entry in
            switch entry.state {
            case .queued: queued = queued ?? entry
            case .unknown: unknown = unknown ?? entry.problem
            case .conflict(let theirs):
                conflict = conflict ?? .parked(entry: entry.number, reason: .conflict(entry.write, theirs: theirs))
            case .rejected(.inUse(let title)):
                inUse = inUse ?? .parked(entry: entry.number, reason: .inUse(title: title))
            case .rejected(.refusedWithCode(let code)): reject(entry, code: code)
            case .rejected(let error):
                reject(entry, code: nil)
                if reasons.count < FieldProblem.mostReported {
                    reasons += Self.reasons(for: error).map(entry.write.located)
                }
            }
        }
        let parked =
            [unknown, conflict, inUse].compactMap { $0 }
            + rejections.map {
                .parked(entry: $0.entry, reason: $0.code.map(SyncError.refusedWithCode) ?? .invalidValues(reasons))
            }
        guard parked.isEmpty, let queued else { return parked }
        let first = try SendingOrder(store).firstInLine(before: queued)
        let waitsForUser = try options.excluded()(first) && first != queued || store.isParked(first)
        return (firstFailure ?? (waitsForUser ? first.blockedError : nil)).map { [$0] } ?? []
    }

    /// A rejection that gives no reason is reported as a refusal of the whole write.
    private static func reasons(for rejection: SyncError) -> [FieldProblem] {
        if case .invalidValues(let problems) = rejection { return problems }
        return [FieldProblem(FieldProblem.wholeWrite, .refusedByServer(nil))]
    }
}
