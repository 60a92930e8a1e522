/// What a sync did.
public struct SyncReport: Equatable, Sendable {
    public var sent = 0
    public var received = 0
    public var left = 0
    public var unreadable: [UnreadableRow] = []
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
            var wasCutOff = false
            if try catalogue.store.unsentCount() > 0 {
                // Reading first notices a restored server. If that fails, each item is fetched before its write.
                let received = try hasWritesThatCouldOverwrite() ? try? await catalogue.refreshCopy() : nil
                let sending = try await OutboxSender(catalogue, trustsCopy: received != nil).sendAll(width: 1)
                report = SyncReport(problem: sending.problem)
                report.received = received ?? 0
                report.sent = sending.sent
                report.left = sending.left
                wasCutOff = sending.wasCutOff
            }
            if !wasCutOff {
                do {
                    report.received += try await catalogue.refreshCopy()
                    try catalogue.store.indexForSearch()
                } catch { report.problem = report.problem ?? error }
            }
            report.unreadable = try catalogue.store.unreadableRows()
            report.problem = report.problem?.noted()
            return report
        } catch { throw error.noted() }
    }

    /// A copy that is not complete may take long to fill, and the writes should not wait for that.
    private func hasWritesThatCouldOverwrite() throws(AppError) -> Bool {
        guard try catalogue.store.copyState().isComplete else { return false }
        return try catalogue.store.entries(from: 0, limit: 1_000).contains { !$0.write.isCreate }
    }

    public func feed(at position: PagePosition, limit: Int) async throws(AppError) -> Page<Change> {
        try catalogue.capabilities.require(.feed)
        do { return try await catalogue.server.changes(after: position.cursor, limit: limit) } catch {
            throw error.noted()
        }
    }
}
