import EngineDomain
import StrataDomain

/// Explains why entries are still in the outbox after a run.
struct RemainingProblems {
    let sender: OutboxSender
    /// The first failure of the run that left an entry queued or unknown.
    let firstFailure: AppError?

    /// One failure for each kind of problem, gravest first: an unknown write, a conflict, a delete of a record in use,
    /// and the rejections. With none of those, it is whatever keeps the queued entries.
    func list(among numbers: ClosedRange<Int>) throws(AppError) -> [AppError] {
        var unknown: AppError?
        if case .outcomeUnknown(_, let entry?) = firstFailure, numbers.contains(entry) { unknown = firstFailure }
        var conflict: AppError?
        var inUse: AppError?
        var rejections: [(entry: Int, code: FailureCode?)] = []
        var reasons: [FieldError] = []
        var queued: OutboxEntry?
        func reject(_ entry: OutboxEntry, code: FailureCode?) {
            if !rejections.contains(where: { $0.code == code }) { rejections.append((entry.number, code)) }
        }
        try sender.outbox.forEachEntry(among: numbers) { entry in
            switch entry.state {
            case .queued: queued = queued ?? entry
            case .unknown: unknown = unknown ?? entry.problem
            case .conflict(let theirs):
                conflict = conflict ?? .parked(entry: entry.number, reason: entry.write.conflict(with: theirs))
            case .rejected(.conflict(.inUse(let title))):
                inUse = inUse ?? .parked(entry: entry.number, reason: .conflict(.inUse(title: title)))
            case .rejected(.custom(let code)): reject(entry, code: code)
            case .rejected(let error):
                reject(entry, code: nil)
                if reasons.count < FieldError.mostNamed { reasons += Self.reasons(for: error).map(entry.write.located) }
            }
        }
        let parked =
            [unknown, conflict, inUse].compactMap { $0 }
            + rejections.map {
                .parked(entry: $0.entry, reason: $0.code.map(AppError.custom) ?? .invalidInput(reasons))
            }
        guard parked.isEmpty, let queued else { return parked }
        let first = try sender.firstInLine(before: queued)
        let waitsForUser = try sender.outbox.holds().cover(first) && first != queued || sender.engine.isParked(first)
        return (firstFailure ?? (waitsForUser ? first.holdUp : nil)).map { [$0] } ?? []
    }

    /// To the caller of a sync, a rejection with no reason of its own is invalid input, whatever the server called it.
    private static func reasons(for rejection: AppError) -> [FieldError] {
        if case .invalidInput(let errors) = rejection { return errors }
        return [FieldError(FieldError.wholeInput, .refusedByServer(nil))]
    }
}
