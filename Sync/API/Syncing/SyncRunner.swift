import Foundation
import StrataSyncCore
import Synchronization

/// Runs one sync at a time, and knows its state.
final class SyncRunner: Sendable {
    private struct State {
        var isSyncing = false
        var lastSync: Date?
        var lastError: (any Error)?
        /// While writes are being sent: the entries that were parked before. Any other unknown entry is in flight.
        var parkedBeforeSending: Set<Int>?
        /// Cancels each call of `stoppably` that is running.
        var cancellers: [String: @Sendable () -> Void] = [:]
    }

    /// Notifies its listeners of each write by the app.
    let localWrites = Broadcast()
    private let stateChanges = Broadcast()
    private let state = Mutex(State())
    private let gate = TaskGate()
    private let core: SyncCore
    private let collections: [any AnyModelCollection]

    init(core: SyncCore, collections: [any AnyModelCollection]) {
        self.core = core
        self.collections = collections
    }

    /// One stream for each source of changes to the status or the problems.
    func changes() -> [AsyncStream<Void>] { [stateChanges.listen()] + core.store.collections.map { $0.copy.changes() } }

    @Sendable func status() throws -> SyncStatus {
        let state = state.withLock { $0 }
        return SyncStatus(
            isSyncing: state.isSyncing, unsentWrites: try core.store.outbox.count(), lastSync: state.lastSync,
            lastError: state.lastError)
    }

    /// The entries that wait for the user. An entry is stored as unknown while it is in flight, and does not count then.
    func parkedEntries() throws -> [OutboxEntry] {
        try state.withLock { state in
            try core.store.outbox.entriesThatAreNotQueued().filter { entry in
                let isInFlight = entry.state == .unknown && state.parkedBeforeSending?.contains(entry.number) == false
                return core.store.isParked(entry) && !isInFlight
            }
        }
    }

    /// Call this after the user has queued an entry again, since a sync that is running may then send it.
    func didSettle(_ entry: OutboxEntry) { update { $0.parkedBeforeSending?.remove(entry.number) } }

    func sync(pulls: Bool) async throws -> SyncReport {
        try await gate.enterUnlessCancelled()
        defer { gate.leave() }
        update { $0.isSyncing = true }
        do {
            let report = try await run(pulls: pulls)
            update { ($0.isSyncing, $0.lastError, $0.lastSync) = (false, nil, pulls ? Date() : $0.lastSync) }
            return report
        } catch {
            update { state in
                state.isSyncing = false
                if !Task.isCancelled { state.lastError = publicError(error) }
            }
            throw error
        }
    }

    private func run(pulls: Bool) async throws -> SyncReport {
        var sync = CautiousSync(core)
        do {
            defer { update { $0.parkedBeforeSending = nil } }
            try await sync.send {
                let parked = Set(try parkedEntries().map(\.number))
                update { $0.parkedBeforeSending = parked }
            }
        }
        if pulls {
            for collection in collections { try collection.willPull() }
            await sync.pull()
            for collection in collections { try collection.didPull() }
        }
        if let failure = sync.failure { throw failure }
        return SyncReport(
            sent: sync.sent, received: sync.received, ignoredFields: Set(sync.ignoredValues.map(\.field)).sorted())
    }

    // MARK: Stopping

    /// Runs work that `whileStopped` can cancel.
    func stoppably<Value: Sendable>(_ work: @escaping @Sendable () async throws -> Value) async throws -> Value {
        let id = uniqueID()
        let task = state.withLock { state in
            let task = Task(operation: work)
            state.cancellers[id] = task.cancel
            return task
        }
        defer { state.withLock { $0.cancellers[id] = nil } }
        return try await withTaskCancellationHandler(operation: { try await task.value }, onCancel: task.cancel)
    }

    /// Runs work while no sync is running. `whileStopped` cancels it, or waits for it.
    func betweenSyncs(_ work: @escaping @Sendable () async throws -> Void) async throws {
        try await stoppably { [gate] in
            try await gate.enterUnlessCancelled()
            defer { gate.leave() }
            try await work()
        }
    }

    /// Cancels every sync, and runs `work` when none is running. The store then counts as never synced.
    func whileStopped(_ work: () async throws -> Void) async throws {
        for cancel in state.withLock({ Array($0.cancellers.values) }) { cancel() }
        await gate.enter()
        defer { gate.leave() }
        try await work()
        update { ($0.lastSync, $0.lastError) = (nil, nil) }
    }

    private func update(_ change: (inout State) -> Void) {
        state.withLock { change(&$0) }
        stateChanges.send()
    }
}
