/// What a watcher has to tell.
public enum WatchEvent: Equatable, Sendable {
    /// From now on every change is reported. It comes again after each interruption.
    case live
    case change(Change)
    case unreadable(UnreadableRow)
    case interrupted(AppError)
}

/// Follows the catalogue's changes as they happen.
public protocol WatchUseCase: Sendable {
    /// Runs until it is cancelled, or meets a failure that waiting cannot cure.
    func watch(_ report: @Sendable (WatchEvent) async -> Void) async throws(AppError)
}

/// Misses nothing and repeats nothing: a signal only means "read the feed now", so live and caught-up changes take
/// one path. The watcher keeps a place of its own, since another process may move the stored copy's.
public struct FeedWatcher: WatchUseCase {
    private static let pollInterval: Duration = .seconds(3)
    /// A connection that lasts this long has worked, so the waits start short again after it.
    private static let steadyConnection: Duration = .seconds(10)
    private let catalogue: Catalogue
    private let clock: any Clock<Duration>

    public init(catalogue: Catalogue, clock: any Clock<Duration> = ContinuousClock()) {
        self.catalogue = catalogue
        self.clock = clock
    }

    private struct Place {
        var hasStarted = false
        var cursor: String?
        var checksums: [ItemID: Int] = [:]
        var isLive = false
        var failures = 0
    }

    public func watch(_ report: @Sendable (WatchEvent) async -> Void) async throws(AppError) {
        var place = Place()
        while true {
            let start = ContinuousClock.now
            do {
                if !place.hasStarted { try await begin(at: &place) }
                try await catalogue.capabilities.has(.feed) ? listen(from: &place, report) : poll(from: &place, report)
                place.failures = 0
            } catch {
                if Task.isCancelled { throw .cancelled }
                guard place.hasStarted ? error.mayPass : error.asksToWait else { throw error.noted() }
                if place.isLive || place.failures == 0 { await report(.interrupted(error)) }
                place.failures = place.isLive && .now - start > Self.steadyConnection ? 1 : place.failures + 1
                place.isLive = false
                let backoff = Duration.milliseconds(250 << min(place.failures, 5)) * Double.random(in: 0.5...1)
                try await pause(max(backoff, error.retryAfter ?? .zero))
            }
        }
    }

    private func begin(at place: inout Place) async throws(AppError) {
        try await catalogue.refreshCopy()
        place.cursor = try catalogue.store.copyState().cursor
        if !catalogue.capabilities.has(.feed) { place.checksums = try catalogue.store.confirmedChecksums() }
        place.hasStarted = true
    }

    private func listen(from place: inout Place, _ report: (WatchEvent) async -> Void) async throws(AppError) {
        let (signals, signaller) = AsyncStream.makeStream(of: Void.self, bufferingPolicy: .bufferingNewest(1))
        async let ending = capture { () async throws(AppError) in
            defer { signaller.finish() }
            try await catalogue.server.listen { signaller.yield() }
        }
        for await _ in signals {
            // The server may have been restored while it was away. The copy's cursor is then a good one.
            let isBack = !place.isLive && place.failures > 0
            if isBack { try await catalogue.refreshCopy() }
            let copysCursor = isBack ? try catalogue.store.copyState().cursor : nil
            let ownCursor = place.cursor
            do { try await readFeed(from: &place, report) } catch {
                guard case .invalidInput = error else { throw error }
                try await begin(at: &place)
                await deliver([], at: &place, report)
            }
            if isBack, place.cursor == ownCursor { place.cursor = copysCursor }
        }
        try await ending.get()
        throw .networkUnavailable(.connectionLost)
    }

    private func readFeed(from place: inout Place, _ report: (WatchEvent) async -> Void) async throws(AppError) {
        try await forEachPage(from: .cursor(place.cursor), fetch: catalogue.feedPage) { page async throws(AppError) in
            try catalogue.store.apply(page.elements, unreadable: page.unreadable)
            await deliver(page.elements, at: &place, report)
            for row in page.unreadable { await report(.unreadable(row)) }
            place.cursor = page.next.cursor
        }
    }

    private func poll(from place: inout Place, _ report: (WatchEvent) async -> Void) async throws(AppError) {
        var changes: [Change] = []
        var checksums: [ItemID: Int] = [:]
        try await catalogue.refreshCopy()
        try catalogue.store.forEachConfirmedItem { item in
            checksums[item.id] = item.checksum
            if place.checksums[item.id] != checksums[item.id] { changes.append(.upsert(item)) }
        }
        changes += place.checksums.keys.filter { checksums[$0] == nil }.map(Change.delete)
        place.checksums = checksums
        await deliver(changes, at: &place, report)
        try await pause(Self.pollInterval)
    }

    private func deliver(_ changes: [Change], at place: inout Place, _ report: (WatchEvent) async -> Void) async {
        if !place.isLive { await report(.live) }
        place.isLive = true
        for change in changes { await report(.change(change)) }
    }

    private func pause(_ duration: Duration) async throws(AppError) {
        do { try await clock.sleep(for: duration) } catch { throw .cancelled }
    }
}

extension AppError {
    /// Once a watch has worked, most failures may pass: a proxy in front of a restarting server answers with anything.
    fileprivate var mayPass: Bool {
        switch self {
        case .unauthorized(.ended), .unauthorized(.notSignedIn), .insecureConnection, .unsupported, .storage: false
        default: true
        }
    }

    fileprivate var asksToWait: Bool { if case .rateLimited = self { true } else { false } }
}
