/// Syncs again and again: at an interval, after each local write, and after a growing pause when a sync has failed.
package struct SyncLoop: Sendable {
    private static let firstPause = Duration.seconds(1)
    private static let longestPause = Duration.seconds(60)

    private let interval: Duration
    private let clock: any Clock<Duration>
    private let writes: Broadcast

    /// - Parameter writes: Notifies its listeners of each local write.
    package init(interval: Duration, clock: any Clock<Duration>, writes: Broadcast) {
        self.interval = interval
        self.clock = clock
        self.writes = writes
    }

    /// Runs until the task is cancelled. After a write, `sync` only has to send.
    /// - Throws: `unauthorized`, because trying again cannot help until the user has signed in.
    package func run(_ sync: (_ pulls: Bool) async throws -> Void) async throws {
        try await run(on: clock, sync)
    }

    private func run<Timer: Clock<Duration>>(on clock: Timer, _ sync: (Bool) async throws -> Void) async throws {
        var pause = Self.firstPause
        var nextPull = clock.now
        while !Task.isCancelled {
            // Listening starts before the sync, so that no write during the sync is missed.
            let written = writes.listen()
            let pulls = clock.now >= nextPull
            do {
                try await sync(pulls)
                if pulls { (nextPull, pause) = (clock.now.advanced(by: interval), Self.firstPause) }
            } catch {
                var leastWait = Self.firstPause
                switch SyncError(error) {
                case .unauthorized, .outcomeUnknown(.unauthorized?, _): throw error
                case let other:
                    if case .rateLimited(let asked) = other.rateLimit { leastWait = max(pause, asked ?? .zero) }
                }
                nextPull = clock.now.advanced(by: max(leastWait, pause * Double.random(in: 0.75...1)))
                pause = min(pause * 2, Self.longestPause)
                // Only one collection may be failing, so a new write can end the rest of the pause.
                try? await clock.sleep(for: leastWait)
            }
            if clock.now < nextPull { await wait(for: written, until: nextPull, on: clock) }
        }
    }

    private func wait<Timer: Clock>(for write: AsyncStream<Void>, until deadline: Timer.Instant, on clock: Timer) async
    {
        await withTaskGroup(of: Void.self) { group in
            group.addTask { try? await clock.sleep(until: deadline, tolerance: nil) }
            group.addTask { for await _ in write { return } }
            await group.next()
            group.cancelAll()
        }
    }
}
