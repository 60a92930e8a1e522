import StrataFakes
import Testing

@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain
@testable import StrataTestSupport

struct WatchUseCaseTests {
    private struct Socket: ChangeSignal {
        let server: FakeServer
        var closesAtOnce = false

        func listen(onSignal: @escaping @Sendable () -> Void) async throws(AppError) {
            let news = server.news.listen()
            try await server.arrive()
            onSignal()
            guard !closesAtOnce else { return }
            for await _ in news {
                if await server.isDown { return }
                onSignal()
            }
        }
    }

    let clock = TestClock(isAutomatic: false)

    @Test func itBacksOffFromASocketThatClosesAtOnceAndObeysRetryAfter() async throws {
        let device = FakeDevice()
        await device.server.plan(.refuse(.rateLimited(retryAfter: .seconds(90))))
        let watcher = DefaultWatchUseCase(
            engine: device.engine(), signal: Socket(server: device.server, closesAtOnce: true), clock: clock)
        let watching = Task { try await watcher.watch { _ in } }
        defer { watching.cancel() }
        try await eventually {
            clock.advance(by: .seconds(100))
            return clock.sleeps.dropFirst().contains { $0 >= .seconds(4) }
        }
        #expect(clock.sleeps[0] == .seconds(90))
    }

    /// With no error, it never answers.
    private struct BrokenRoute: ChangeSignal {
        let error: AppError?

        func listen(onSignal: @escaping @Sendable () -> Void) async throws(AppError) {
            if error == nil { for await _ in AsyncStream<Void>(Void.self, { _ in }) {} }
            throw error ?? .cancelled
        }
    }

    /// Starts a watch, runs `change`, and waits for these ids to be reported.
    private func expect(
        _ ids: Set<String>, from device: FakeDevice, signal: any ChangeSignal, after change: () async -> Void
    ) async throws {
        let events = Shared<[WatchEvent]>([])
        let watcher = DefaultWatchUseCase(engine: device.engine(), signal: signal, clock: clock)
        let watching = Task { try await watcher.watch { event in events.update { $0.append(event) } } }
        defer { watching.cancel() }
        try await eventually { events.value.contains(.live) }
        await change()
        var reported: Set<String> {
            Set(
                events.value.flatMap { event -> [String] in
                    if case .changes(let all, _) = event { all.map(\.change.id) } else { [] }
                })
        }
        try await eventually {
            clock.advance(by: .seconds(10))
            return reported.count >= ids.count
        }
        #expect(reported == ids)
    }

    @Test(arguments: [AppError.notFound(.route), .server(.failed(code: 502)), nil])
    func itPollsWheneverTheSocketIsNotOpen(error: AppError?) async throws {
        let device = FakeDevice()
        try await expect(["a"], from: device, signal: BrokenRoute(error: error)) {
            await device.server.put(.sample("a"))
        }
    }

    @Test func whatARestoreHidesFromTheFeedIsReported() async throws {
        let device = FakeDevice(server: FakeServer([.sample("kept")]))
        await device.server.put(.sample("new", at: 1))
        await device.server.makeBackup()
        await device.server.put(.delete(id: "new"))
        await device.server.put(.sample("lost", at: 2))
        try await expect(["new", "lost"], from: device, signal: Socket(server: device.server)) {
            await device.server.restoreBackup()
            device.server.news.send()
        }
    }

    @Test(arguments: [true, false])
    func itMissesAndRepeatsNothingAcrossAnOutage(hasFeed: Bool) async throws {
        let device = FakeDevice(
            server: FakeServer([.sample("before")], capabilities: hasFeed ? [.feed, .versions] : []))
        let events = Shared<[String]>([])
        let watcher = DefaultWatchUseCase(
            engine: device.engine(), signal: hasFeed ? Socket(server: device.server) : nil, clock: clock)
        let watching = Task {
            try await watcher.watch { event in
                let word =
                    if case .changes(let all, _) = event {
                        all.map { $0.change.id + ($0.formerTitle.map { " was " + $0 } ?? "") }.joined()
                    } else { event == .live ? "live" : "down" }
                events.update { $0.append(word) }
            }
        }
        defer { watching.cancel() }
        func wait(for count: Int) async throws {
            try await eventually {
                clock.advance(by: .seconds(10))
                return events.value.count >= count
            }
        }
        try await wait(for: 1)
        await device.server.put(.sample("a"))
        try await wait(for: 2)
        await device.server.setDown(true)
        try await wait(for: 3)
        await device.server.put(.delete(id: "before"))
        await device.server.setDown(false)
        try await wait(for: 5)
        #expect(events.value == ["live", "a", "down", "live", "before was Lamp"])
    }
}
