/// What a sync did.
public struct SyncReport: Equatable, Sendable {
    /// How many writes have left the outbox.
    public var sent = 0
    /// How many changes were read from the server, in all collections.
    public var received = 0
    /// How many writes are still in the outbox.
    public var left = 0
    /// The server's rows that could not be read, in this sync or an earlier one.
    public var unreadable: [UnreadableRow] = []
    /// The gravest thing that is still wrong: an unknown write, a conflict, a rejection, or what stopped the sync.
    public var problem: AppError?
    /// One failure for each other kind of write that waits for the user, gravest first.
    public var otherProblems: [AppError] = []

    /// A report with nothing counted yet.
    public init(problem: AppError? = nil) { self.problem = problem }
}

/// How things stand on this machine.
public struct SyncStatus: Equatable, Sendable {
    /// The way to the server, as it was last seen.
    public var connectivity: Connectivity
    /// Of all collections together: the oldest age, and complete only if each that was begun is.
    public var copy = CopyState()
    /// How many writes the outbox has, in any state.
    public var unsent = 0
    /// Of the first thousand unsent writes: how many wait for the user, and whether a sync could send any.
    public var parked = 0
    /// Whether any of the first thousand unsent writes is not parked, held or waiting for another.
    public var canSend = false

    /// The status of a machine with nothing stored, as when no one is signed in.
    public init(connectivity: Connectivity) { self.connectivity = connectivity }
}

/// What is known about the way to the server. It is a hint for the user and for when to sync, never a gate.
public struct Connectivity: Equatable, Sendable {
    /// The kind of network interface that is in use.
    public enum Link: String, Sendable {
        case wifi, wired, cellular, other, loopback
    }

    /// Whether there is a link, and the server was not out of reach when it was last tried.
    public let isOnline: Bool
    /// Nil when the machine has no network.
    public let link: Link?

    /// A `ConnectivityMonitor` makes one each time it is asked.
    public init(isOnline: Bool, link: Link?) {
        self.isOnline = isOnline
        self.link = link
    }
}

/// Follows the system's interfaces and how requests end.
public protocol ConnectivityMonitor: Sendable {
    var connectivity: Connectivity { get }
    /// Makes the cheapest request that shows whether the server is there.
    /// - Throws: Why it is not.
    func ping() async throws(AppError)
}

/// Keeps the stored copies and the server equal.
public protocol SyncUseCase: Sendable {
    /// Sends the outbox, then brings every collection up to date.
    /// - Returns: What was done, and what is still wrong.
    /// - Throws: `storage`, or `unauthorized` when no one is signed in.
    func sync() async throws(AppError) -> SyncReport
    /// - Returns: What is known already. No request is made.
    /// - Throws: `storage`.
    func status() throws(AppError) -> SyncStatus
    /// - Throws: Why the server cannot be reached.
    func ping() async throws(AppError)
    /// - Returns: One page of a collection's changes, with that collection's name. With nil, it is the first collection.
    /// - Throws: `unsupported` if the server has no feed, or `invalidInput` for a cursor that it does not know.
    func feed(of collection: String?, after cursor: String?) async throws(AppError) -> (
        name: CollectionName, page: Page<Change>
    )
}

/// Sends before it reads, so that the copy ends up with the user's own writes.
public struct DefaultSyncUseCase: SyncUseCase {
    private let engine: SyncEngine
    private let monitor: any ConnectivityMonitor

    /// `monitor` serves `status` and `ping`. A sync never asks it.
    package init(engine: SyncEngine, monitor: any ConnectivityMonitor) {
        self.engine = engine
        self.monitor = monitor
    }

    /// Held writes leave only in a sync that the user asked for, never in a background one.
    public func sync() async throws(AppError) -> SyncReport {
        try await engine.mappingAsync {
            // Only the user's own sync sends what they have interrupted. If they interrupt this sync too, the rest is held again.
            let isUsers = !RequestOptions.current.isBackground && engine.mode != .always
            // A job stays held until it is settled, in case this process is killed too.
            for hold in try engine.commands.holds() where isUsers && !hold.isHoldOfJob {
                try engine.commands.releaseHold(hold)
            }
            let options = isUsers ? SendingOptions() : SendingOptions(respecting: engine.commands)
            let run = try await RequestOptions.asLongJob {
                try await engine.core.sync(options) {
                    if isUsers, Task.isCancelled { try holdEverything() }
                    try engine.holds.releaseSettledHolds()
                }
            }
            var report = SyncReport(problem: (run.sending.problems.first ?? run.pullFailure).map(engine.mapError))
            report.otherProblems = run.sending.problems.dropFirst().map(engine.mapError)
            (report.sent, report.received, report.left) = (run.sending.sent, run.received, run.sending.left)
            if !run.sending.wasCutOff {
                report.unreadable = try engine.store.collections.flatMap { try $0.copy.unreadableRows() }
            }
            return report
        }
    }

    private func holdEverything() throws {
        var last: Int?
        try engine.outbox.forEachEntry(among: .everyEntry) { last = $0.number }
        if let last { try engine.commands.hold(0...last) }
    }

    /// When no one is signed in, it has only the connectivity.
    public func status() throws(AppError) -> SyncStatus {
        try engine.mapping {
            var status = SyncStatus(connectivity: monitor.connectivity)
            do { status.unsent = try engine.outbox.count() } catch {
                guard engine.mapError(error) == .unauthorized(.notSignedIn) else { throw error }
                return status
            }
            let begun = try engine.store.collections.map { collection in try collection.copy.state() }.filter {
                $0.asOf != nil
            }
            status.copy = CopyState(
                isComplete: !begun.isEmpty && begun.allSatisfy(\.isComplete), asOf: begun.compactMap(\.asOf).min())
            let holds = try engine.commands.holds()
            for entry in try engine.outbox.entries(from: 0, limit: 1_000) {
                if engine.store.isParked(entry) || holds.cover(entry) {
                    status.parked += 1
                } else if !status.canSend {
                    status.canSend = try engine.outbox.entry(blocking: entry) == nil
                }
            }
            return status
        }
    }

    /// Asks the monitor to try the server.
    public func ping() async throws(AppError) { try await monitor.ping() }

    /// Reads up to 20 changes straight from the server, and stores none.
    public func feed(of collection: String?, after cursor: String?) async throws(AppError) -> (
        name: CollectionName, page: Page<Change>
    ) {
        try await engine.mappingAsync {
            let name = try engine.collection(collection).schema.name
            return (name, try await engine.core.puller.fetcher(for: name).server.feed(after: cursor, limit: 20))
        }
    }

}
