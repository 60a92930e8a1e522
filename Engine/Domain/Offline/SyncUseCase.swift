/// What a sync did.
public struct SyncReport: Equatable, Sendable {
    /// How many writes were sent.
    public var sent = 0
    /// How many changes were read from the server, in all collections.
    public var received = 0
    /// How many writes are still in the outbox.
    public var left = 0
    /// The server's rows that could not be read, in this sync or an earlier one.
    public var unreadable: [UnreadableRow] = []
    /// The most serious remaining problem: a write with an unknown outcome, a conflict, a rejection, or the error that
    /// stopped the sync.
    public var problem: AppError?
    /// One error for each other kind of problem that needs the user's decision, most serious first.
    public var otherProblems: [AppError] = []

    /// A report with nothing counted yet.
    public init(problem: AppError? = nil) { self.problem = problem }
}

/// The state of the connection, the stored copies and the outbox on this machine.
public struct SyncStatus: Equatable, Sendable {
    /// The last known state of the connection to the server.
    public var connectivity: Connectivity
    /// The combined state of the stored copies that have begun to sync: the oldest time, and complete only if all of
    /// those copies are complete.
    public var copy = CopyState()
    /// How many writes the outbox has, in any state.
    public var unsent = 0
    /// How many of the first 1,000 unsent writes wait for the user, because they are parked or held.
    public var parked = 0
    /// Whether any of the first 1,000 unsent writes is ready to send: not parked, not held, and not blocked by another
    /// write.
    public var canSend = false

    /// The status of a machine with nothing stored, as when no one is signed in.
    public init(connectivity: Connectivity) { self.connectivity = connectivity }
}

/// What is known about the connection to the server. Use it as a hint for the user and for when to sync, but never to
/// block a request.
public struct Connectivity: Equatable, Sendable {
    /// The kind of network interface that is in use.
    public enum Link: String, Sendable {
        case wifi, wired, cellular, other, loopback
    }

    /// Whether the machine has a network link, and the last attempt did not find the server unreachable.
    public let isOnline: Bool
    /// Nil when the machine has no network.
    public let link: Link?

    /// A `ConnectivityMonitor` creates a new value each time it is asked.
    public init(isOnline: Bool, link: Link?) {
        self.isOnline = isOnline
        self.link = link
    }
}

/// Tracks connectivity from the system's network interfaces and from the results of requests.
public protocol ConnectivityMonitor: Sendable {
    var connectivity: Connectivity { get }
    /// Makes the cheapest request that shows whether the server is reachable.
    /// - Throws: The reason why the server is unreachable.
    func ping() async throws(AppError)
}

/// Keeps the stored copies and the server equal.
public protocol SyncUseCase: Sendable {
    /// Sends the outbox, then brings every collection up to date.
    /// - Returns: What was done, and what is still wrong.
    /// - Throws: `storage`, or `unauthorized` when no one is signed in.
    func sync() async throws(AppError) -> SyncReport
    /// - Returns: The status from local data. No request is made.
    /// - Throws: `storage`.
    func status() throws(AppError) -> SyncStatus
    /// - Throws: Why the server cannot be reached.
    func ping() async throws(AppError)
    /// - Returns: One page of a collection's changes, with that collection's name. A nil `collection` means the first
    ///   one.
    /// - Throws: `unsupported` if the server has no feed, or `invalidInput` for a cursor that the server does not know.
    func feed(of collection: String?, after cursor: String?) async throws(AppError) -> (
        name: CollectionName, page: Page<Change>
    )
}

/// Sends the outbox before it fetches changes, so that the stored copy ends up with the user's own writes.
public struct DefaultSyncUseCase: SyncUseCase {
    private let engine: SyncEngine
    private let monitor: any ConnectivityMonitor

    /// Only `status` and `ping` use `monitor`. A sync never checks it.
    package init(engine: SyncEngine, monitor: any ConnectivityMonitor) {
        self.engine = engine
        self.monitor = monitor
    }

    /// Held writes (those of an interrupted command) are sent only in a sync that the user started, never in a
    /// background sync.
    public func sync() async throws(AppError) -> SyncReport {
        try await engine.mappingAsync {
            // Only a sync that the user started sends held writes. If the user interrupts this sync too, the remaining
            // writes are held again.
            let isUsers = !RequestOptions.current.isBackground && engine.mode != .always
            // A job keeps its hold until it has no more writes to send, in case this process is killed too.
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

    /// When no one is signed in, the status has only the connectivity.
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
