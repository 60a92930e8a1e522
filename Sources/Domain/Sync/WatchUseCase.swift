/// What a watcher has to tell.
public enum WatchEvent: Equatable, Sendable {
    /// From now on every change is reported. It comes again after each interruption.
    case live
    case change(Change)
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
    private let catalogue: Catalogue
    private let clock: any Clock<Duration>

    public init(catalogue: Catalogue, clock: any Clock<Duration> = ContinuousClock()) {
        self.catalogue = catalogue
        self.clock = clock
    }

    private struct Place {
        var cursor: String?
        var versions: [ItemID: Int] = [:]
        var isLive = false
        var failures = 0
    }

    public func watch(_ report: @Sendable (WatchEvent) async -> Void) async throws(AppError) {
        let hasFeed = catalogue.capabilities.has(.feed)
        var place = Place()
        do {
            try await catalogue.refreshCopy()
            place.cursor = try catalogue.store.copyState().cursor
            if !hasFeed { place.versions = try catalogue.store.confirmedVersions() }
        } catch { throw error.noted() }

        while true {
            do {
                try await hasFeed ? listen(from: &place, report) : poll(from: &place, report)
            } catch {
                if Task.isCancelled { throw .cancelled }
                guard error.isOutage || error.isGarbledReply else { throw error.noted() }
                if place.isLive || place.failures == 0 { await report(.interrupted(error)) }
                place.isLive = false
                place.failures += 1
                try await pause(.milliseconds(250 << min(place.failures, 5)) * Double.random(in: 0.5...1))
            }
        }
    }

    private func listen(from place: inout Place, _ report: (WatchEvent) async -> Void) async throws(AppError) {
        let (signals, signaller) = AsyncStream.makeStream(of: Void.self, bufferingPolicy: .bufferingNewest(1))
        async let ending = capture { () async throws(AppError) in
            defer { signaller.finish() }
            try await catalogue.server.listen { signaller.yield() }
        }
        for await _ in signals {
            try await forEachPage(from: .cursor(place.cursor), fetch: catalogue.feedPage) {
                page async throws(AppError) in
                try catalogue.store.apply(page.elements)
                await deliver(page.elements, at: &place, report)
                place.cursor = page.next.cursor
            }
        }
        try await ending.get()
        throw .networkUnavailable(.connectionLost)
    }

    private func poll(from place: inout Place, _ report: (WatchEvent) async -> Void) async throws(AppError) {
        var changes: [Change] = []
        var versions: [ItemID: Int] = [:]
        try await catalogue.refreshCopy()
        try catalogue.store.forEachConfirmedItem { item in
            versions[item.id] = item.version
            if place.versions[item.id] != item.version { changes.append(.upsert(item)) }
        }
        changes += place.versions.keys.filter { versions[$0] == nil }.map(Change.delete)
        place.versions = versions
        await deliver(changes, at: &place, report)
        try await pause(Self.pollInterval)
    }

    private func deliver(_ changes: [Change], at place: inout Place, _ report: (WatchEvent) async -> Void) async {
        if !place.isLive { await report(.live) }
        place.isLive = true
        place.failures = 0
        for change in changes { await report(.change(change)) }
    }

    private func pause(_ duration: Duration) async throws(AppError) {
        do { try await clock.sleep(for: duration) } catch { throw .cancelled }
    }
}

extension AppError {
    /// A proxy in front of a restarting server may answer with anything.
    fileprivate var isGarbledReply: Bool {
        [.decoding(.webPage), .decoding(.notHTTP), .decoding(.empty)].contains(self)
    }
}
