public import Foundation
import StrataSyncCore
import StrataSyncSQLite

extension SyncStore {
    /// Sends the unsent writes, and then fetches the server's changes. If the sync is cancelled, the next one resumes.
    ///
    /// A write that needs the user's decision does not make the sync fail. Read ``problems()`` afterwards.
    /// - Parameter findingDeletes: Also lists every record of each feed that does not report deletes. Without this, those
    ///   deletes are found once a day.
    /// - Throws: The first error of a remote, after the sync has done all that it could. No write is lost.
    @discardableResult
    public func sync(findingDeletes: Bool = false) async throws -> SyncReport {
        do {
            return try await runner.stoppably { [runner, database, core] in
                for name in core.store.collections.map(\.schema.name) where findingDeletes {
                    guard try core.puller.fetcher(for: name).server.listingInterval != nil else { continue }
                    try database.setLastListing(nil, of: name)
                }
                return try await runner.sync(pulls: true)
            }
        } catch { throw publicError(error) }
    }

    /// Syncs now, sends after each write, and fetches changes at an interval. After a failure, it waits longer each time.
    ///
    ///     .task { try? await store.keepSyncing() }
    ///
    /// It returns when its task is cancelled, or when the store is erased. ``observeStatus()`` reports each failure.
    /// - Throws: ``RemoteError/unauthorized``. Call it again after the user has signed in.
    public func keepSyncing(every interval: Duration = .seconds(60), clock: any Clock<Duration> = ContinuousClock())
        async throws
    {
        let loop = SyncLoop(interval: interval, clock: clock, writes: runner.localWrites)
        do {
            try await runner.stoppably { [runner] in try await loop.run { _ = try await runner.sync(pulls: $0) } }
        } catch { throw publicError(error) }
    }

    /// Returns the state of syncing now.
    public func status() async throws -> SyncStatus { try await inBackground(runner.status) }

    /// Gives the state of syncing now, and again after each change to it.
    public func observeStatus() -> AsyncThrowingStream<SyncStatus, any Error> {
        observing(runner.changes(), runner.status)
    }
}

/// What one sync has done.
public struct SyncReport: Equatable, Sendable {
    /// The number of writes that the server has confirmed.
    public let sent: Int
    /// The number of records that the server has added, changed or deleted.
    public let received: Int
    /// The fields in which the server has kept its old value, although it accepted the write. Usually the remote does not
    /// send such a field, and the field should be `readOnly` or `deviceOnly`.
    public let ignoredFields: [String]
}

/// The state of syncing, for a status bar.
public struct SyncStatus: Equatable, Sendable {
    /// Whether a sync is running.
    public let isSyncing: Bool
    /// The number of writes that the server has not confirmed, including those that are problems.
    public let unsentWrites: Int
    /// When the last complete sync ended. Nil if there has been none since the store was opened.
    public let lastSync: Date?
    /// The error of the last sync. Nil if that sync succeeded.
    public let lastError: (any Error)?

    /// Errors need not be `Equatable`, so this compares their descriptions.
    public static func == (left: Self, right: Self) -> Bool {
        (left.isSyncing, left.unsentWrites, left.lastSync) == (right.isSyncing, right.unsentWrites, right.lastSync)
            && left.lastError.map(ErrorCause.init) == right.lastError.map(ErrorCause.init)
    }
}
