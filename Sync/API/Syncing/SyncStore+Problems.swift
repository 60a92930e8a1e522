import StrataSyncCore
import StrataSyncSQLite

extension SyncStore {
    /// Returns the writes that wait for the user's decision, oldest first.
    public func problems() async throws -> [SyncProblem] { try await inBackground(readProblems) }

    /// Gives the problems now, and again after each change to them.
    public func observeProblems() -> AsyncThrowingStream<[SyncProblem], any Error> {
        observing(runner.changes(), readProblems)
    }

    /// Settles a conflict. With either side, the user's changes to the other fields are kept.
    ///
    /// If the record has been deleted, `mine` creates it again, and the row keeps its id.
    public func resolve(_ problem: SyncProblem, keeping side: SyncProblem.Side) async throws {
        try await settle(problem, ifKindIsIn: [.conflict]) {
            try $0.resolve(problem.parked, for: side == .mine ? .mine : .theirs)
        }
    }

    /// Queues a rejected write or an unknown create again. If that create was saved, the server will have it twice.
    public func resend(_ problem: SyncProblem) async throws {
        try await settle(problem, ifKindIsIn: [.rejected, .unknownCreate]) { try $0.resend(problem.parked.entry) }
    }

    /// Gives up a write, with the edits that `mine` includes. Discarding a create removes its row, and rejects each
    /// write that refers to that row.
    public func discard(_ problem: SyncProblem) async throws {
        try await settle(problem, ifKindIsIn: [.conflict, .rejected, .unknownCreate]) {
            _ = try $0.discard(problem.parked.entryNumbers)
        }
    }

    /// Says which record an unknown create has made. The store fetches that record, so this needs the network.
    /// - Throws: ``SyncStoreError/noSuchRow(_:)`` if the server has no such record.
    public func confirm(_ problem: SyncProblem, createdAs serverID: String) async throws {
        guard problem.kind == .unknownCreate else { throw SyncStoreError.wrongKindOfProblem }
        do {
            try await runner.betweenSyncs { [self] in
                let entry = problem.parked.entry
                guard let record = try await core.puller.fetcher(for: entry.collection).fetch(serverID) else {
                    throw SyncStoreError.noSuchRow(serverID)
                }
                try await settle(problem, ifKindIsIn: [.unknownCreate]) { try $0.adopt(record, asResultOf: entry) }
            }
        } catch { throw publicError(error) }
    }

    private func settle(
        _ problem: SyncProblem, ifKindIsIn kinds: [SyncProblem.Kind], _ action: @Sendable (OutboxWriter) throws -> Void
    ) async throws {
        guard kinds.contains(problem.kind) else { throw SyncStoreError.wrongKindOfProblem }
        try await write { [self] in
            // An entry that is in flight looks the same on disk as an unknown create, so the runner is asked too.
            guard try runner.parkedEntries().contains(problem.parked.entry) else {
                throw SyncStoreError.problemHasChanged
            }
            try database.outbox.atomically {
                guard try problem.parked.isCurrent(in: core.store) else { throw SyncStoreError.problemHasChanged }
                try action(core.writer)
            }
            runner.didSettle(problem.parked.entry)
        }
    }

    @Sendable private func readProblems() throws -> [SyncProblem] {
        try runner.parkedEntries().compactMap { entry in
            guard let collection = collections.first(where: { $0.schema.name == entry.collection }) else { return nil }
            let firstID = try database.firstID(of: entry.write.base.id, in: entry.collection)
            return try SyncProblem(ParkedWrite(entry, in: core.store), firstID: firstID, in: collection)
        }
    }
}
