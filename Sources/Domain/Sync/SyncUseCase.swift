/// What a sync did.
public struct SyncReport: Equatable, Sendable {
    public var sent = 0
    public var received = 0
    public var left = 0
    /// The gravest thing that is still wrong: an unknown write, a conflict, a rejection, or what stopped the sync.
    public var problem: AppError?

    public init(problem: AppError? = nil) { self.problem = problem }
}

/// Keeps the stored copy and the server equal.
public protocol SyncUseCase: Sendable {
    /// Sends the outbox, then brings the whole catalogue up to date.
    func sync() async throws(AppError) -> SyncReport
    func feed(at position: PagePosition, limit: Int) async throws(AppError) -> Page<Change>
}

/// Sends first, so that the refreshed copy holds the user's own writes.
public struct SendThenRefresh: SyncUseCase {
    private let catalogue: Catalogue

    public init(catalogue: Catalogue) { self.catalogue = catalogue }

    public func sync() async throws(AppError) -> SyncReport {
        do {
            var report = SyncReport()
            var stoppedBy: AppError?
            if try catalogue.store.unsentCount() > 0 {
                var turn = try await catalogue.store.takeSendingTurn()
                defer { turn.end() }
                (report.sent, stoppedBy) = try await OutboxSender(catalogue).sendAll(width: 1) {
                    () async throws(AppError) in
                    // A long outbox must not keep the user's own write waiting.
                    turn.end()
                    try? await Task.sleep(for: .milliseconds(25))
                    turn = try await catalogue.store.takeSendingTurn()
                }
            }
            if stoppedBy == nil {
                do {
                    report.received = try await catalogue.refreshCopy()
                    try catalogue.store.indexForSearch()
                } catch { stoppedBy = error }
            }
            report.left = try catalogue.store.unsentCount()
            report.problem = try catalogue.store.gravestProblem(stoppedBy: stoppedBy)?.noted()
            return report
        } catch { throw error.noted() }
    }

    public func feed(at position: PagePosition, limit: Int) async throws(AppError) -> Page<Change> {
        try catalogue.capabilities.require(.feed)
        do { return try await catalogue.server.changes(after: position.cursor, limit: limit) } catch {
            throw error.noted()
        }
    }
}

extension ItemStore {
    /// Among the entries with these numbers: an unknown one, else a conflict, else a rejection, else `stoppedBy`.
    func gravestProblem(among numbers: ClosedRange<Int> = 0...Int.max, stoppedBy: AppError?) throws(AppError)
        -> AppError?
    {
        if case .outcomeUnknown = stoppedBy { return stoppedBy }
        var conflict: AppError?
        var rejection: AppError?
        var next = numbers.lowerBound
        while case let batch = try entries(from: next, limit: 1_000), let last = batch.last {
            for entry in batch where numbers.contains(entry.number) {
                switch entry.state {
                case .unknown: return entry.problem
                case .conflict: conflict = conflict ?? entry.problem
                case .rejected(.invalidInput): rejection = rejection ?? entry.problem
                case .rejected: rejection = rejection ?? .invalid(.request, .refusedByServer(nil))
                case .queued: break
                }
            }
            next = last.number + 1
        }
        return conflict ?? rejection ?? stoppedBy
    }
}
