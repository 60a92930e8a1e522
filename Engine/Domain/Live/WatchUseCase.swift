import Synchronization

/// An event that `WatchUseCase` reports.
public enum WatchEvent: Equatable, Sendable {
    /// From now on every change is reported. This event is sent again after each interruption.
    case live
    /// Changes to one collection that were read together.
    case changes([WatchedChange], in: CollectionName)
    case unreadable(UnreadableRow)
    case interrupted(AppError)
}

/// A change, with what is known of the record before it.
public struct WatchedChange: Equatable, Sendable {
    /// The record's new state, or its deletion.
    public let change: Change
    /// The record's title before the change. Nil for a record that the watcher has not seen before.
    public let formerTitle: String?
    /// The editable fields whose values have changed.
    public let fields: [FieldInfo]
}

/// A connection on which the server signals that some collection may have changed.
public protocol ChangeSignal: Sendable {
    /// Calls `onSignal` once the connection is open and again for each change, until the connection ends.
    /// - Throws: The error that ended the connection. Does not throw if the server closed it normally.
    func listen(onSignal: @escaping @Sendable () -> Void) async throws(AppError)
}

/// Follows the changes of every collection as they happen.
public protocol WatchUseCase: Sendable {
    /// Runs until it is cancelled.
    /// - Throws: `cancelled`, the error of the first read, or a later error that retrying cannot fix.
    func watch(_ report: @Sendable (WatchEvent) async -> Void) async throws(AppError)
}

/// Reports each change exactly once. A signal carries no data and only triggers a read, so live changes and changes
/// that were missed during an outage use the same code.
public struct DefaultWatchUseCase: WatchUseCase {
    private static let pollInterval: Duration = .seconds(3)
    /// A connection that stays open this long counts as successful, and resets the reconnection backoff.
    private static let steadyConnection: Duration = .seconds(10)
    private let engine: SyncEngine
    private let signal: (any ChangeSignal)?
    private let clock: any Clock<Duration>

    /// The use case polls if `signal` is nil, and also while the signal's connection is closed.
    package init(engine: SyncEngine, signal: (any ChangeSignal)?, clock: any Clock<Duration> = ContinuousClock()) {
        self.engine = engine
        self.signal = signal
        self.clock = clock
    }

    private final class Connection: Sendable {
        let isOpen = Mutex(false)
    }

    private struct Progress {
        /// Nil until the first read has succeeded.
        var followers: [CollectionFollower]?
        var isLive = false
        var failures = 0
    }

    /// Retries after an interruption. The backoff grows to 8 seconds, or is longer if the server asks for that.
    public func watch(_ report: @Sendable (WatchEvent) async -> Void) async throws(AppError) {
        var progress = Progress()
        try await readUntilItWorks(&progress, report)
        let (prompts, prompter) = AsyncStream.makeStream(of: Void.self, bufferingPolicy: .bufferingNewest(1))
        let connection = Connection()
        let listening = Task {
            await keepListening { isOpen in
                connection.isOpen.withLock { $0 = isOpen }
                prompter.yield()
            }
        }
        let polling = Task {
            while (try? await pause(Self.pollInterval)) != nil {
                if !connection.isOpen.withLock({ $0 }) { prompter.yield() }
            }
        }
        defer { for task in [listening, polling] { task.cancel() } }
        for await _ in prompts { try await readUntilItWorks(&progress, report) }
        throw .cancelled
    }

    private func readUntilItWorks(_ progress: inout Progress, _ report: (WatchEvent) async -> Void)
        async throws(AppError)
    {
        while true {
            do throws(AppError) {
                try await engine.mappingAsync {
                    if progress.followers == nil { progress.followers = try await followers() }
                    try await catchUp(&progress, report)
                }
                progress.failures = 0
                return
            } catch {
                if Task.isCancelled { throw .cancelled }
                guard progress.followers == nil ? error.asksToWait : error.mayPassDuringWatch else { throw error }
                if progress.isLive || progress.failures == 0 { await report(.interrupted(error)) }
                progress.failures += 1
                progress.isLive = false
                try await pause(backoff(after: progress.failures, error))
            }
        }
    }

    /// Keeps reconnecting until the task is cancelled. A failure here is not reported as an interruption, because the
    /// read that follows shows whether the server itself has a problem.
    /// - Parameter onSignal: Called with true for each signal, and with false when the connection has ended.
    private func keepListening(onSignal: @escaping @Sendable (_ isOpen: Bool) -> Void) async {
        guard let signal else { return }
        var failures = 0
        while !Task.isCancelled {
            let start = ContinuousClock.now
            var failure: AppError?
            do { try await signal.listen { onSignal(true) } } catch { failure = error }
            onSignal(false)
            failures = .now - start > Self.steadyConnection ? 1 : failures + 1
            try? await pause(backoff(after: failures, failure))
        }
    }

    private func backoff(after failures: Int, _ error: AppError?) -> Duration {
        max(Duration.milliseconds(250 << min(failures, 5)) * Double.random(in: 0.5...1), error?.retryAfter ?? .zero)
    }

    private func followers() async throws -> [CollectionFollower] {
        var followers: [CollectionFollower] = []
        for collection in engine.store.collections {
            let changes = try await RequestOptions.asLongJob {
                try await engine.core.puller.refreshIfServed(collection.schema.name)
            }
            guard changes != nil else { continue }
            followers.append(try CollectionFollower(collection, puller: engine.core.puller))
        }
        return followers
    }

    private func catchUp(_ progress: inout Progress, _ report: (WatchEvent) async -> Void) async throws {
        let wasAway = !progress.isLive && progress.failures > 0
        var isLive = progress.isLive
        defer { progress.isLive = isLive }
        func tell(_ events: [WatchEvent]) async {
            if !isLive { await report(.live) }
            isLive = true
            for event in events { await report(event) }
        }
        let indices = (progress.followers ?? []).indices
        var hasNews = false
        for index in indices where try await progress.followers?[index].catchUp(tell) == true { hasNews = true }
        // Check for a restored server after an outage, or if no feed had changes. A restored server reuses sequence
        // numbers, so it can signal a change that the feed does not report.
        for index in indices where wasAway || !hasNews { try await progress.followers?[index].lookForRestore(tell) }
    }

    private func pause(_ duration: Duration) async throws(AppError) {
        do { try await clock.sleep(for: duration) } catch { throw .cancelled }
    }
}

extension AppError {
    /// Whether a watch that has already worked should retry after this error. Most errors may be temporary, because a
    /// proxy in front of a restarting server can give any response.
    fileprivate var mayPassDuringWatch: Bool {
        switch self {
        case .unauthorized(.ended), .unauthorized(.notSignedIn), .insecureConnection, .unsupported, .storage: false
        default: true
        }
    }

}
