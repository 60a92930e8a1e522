/// Updates a stored copy from the server's feed of changes, and notices if the server was restored from a backup.
package struct FeedReader: Sendable {
    /// Each probe costs a request, and each interrupted run can add two probes.
    private static let mostRestoreProbes = 8

    private let fetcher: RecordFetcher
    private var copy: any StoredCopy { fetcher.copy }

    package init(fetcher: RecordFetcher) { self.fetcher = fetcher }

    /// - Returns: The number of changes.
    /// - Throws: `noFeed` if every page of the list must be fetched instead.
    func read() async throws -> Int {
        if fetcher.trustsAnswers { return try await readTrustedFeed() }
        let before = try copy.state()
        guard !before.feedHasGaps || before.mustRestart else { throw SyncError.noFeed }
        // A row with no id cannot be fetched by itself. The only way to try it again is to read everything.
        let hasRowWithNoID = try copy.unreadableRows().contains { $0.id == nil }
        let wasFilledFromList = try before.isComplete && before.cursor == nil && copy.newestConfirmedRecord() != nil
        let restarts = hasRowWithNoID || wasFilledFromList || before.mustRestart
        // The ids that the feed has reported. Nil when the feed is read from the start, since it then reports every id.
        var reported: Set<String>? = try copy.newestConfirmedRecord() == nil || restarts ? nil : []
        var count = try await readToEnd(fromTheStart: restarts, reported: &reported)
        try await fetcher.settleRechecks()
        let probes = try reported.map(restoreProbes) ?? []

        // A change that was made a moment ago looks like a restore too. Reading the feed again explains such a change.
        var difference: Difference?
        for _ in 1...2 {
            guard try !copy.state().mustRestart else { return count }
            difference = try await compareWithServer(probes)
            if difference != nil { count += try await readToEnd(fromTheStart: false, reported: &reported) }
            if case .count(let inCopy, let onServer) = difference, inCopy > onServer, try copy.state().countsAgreed,
                try copy.confirmedCount() == inCopy,
                try await ListReader(fetcher: fetcher).dropSoftDeletedRecords(count: inCopy - onServer)
            {
                difference = nil
            }
            guard let difference, try remains(difference) else {
                try copy.updateState { state in
                    state.isComplete = true
                    state.restoreProbes = []
                }
                return count
            }
        }
        let state = try copy.state()
        guard case .count(let inCopy, let onServer) = difference, !state.countsAgreed || state.lastFromFeed == nil
        else {
            try fetcher.handleRestore()
            return count
        }
        // The feed has never reported all of the server's records.
        try copy.updateState { $0.feedHasGaps = onServer > 0 && onServer >= inCopy }
        return count + (try await ListReader(fetcher: fetcher).read())
    }

    /// Reads a feed that needs no checks for gaps or restores.
    private func readTrustedFeed() async throws -> Int {
        let before = try copy.state()
        if before.cursor == nil || before.mustRestart { try startTrustedFeed() }
        var reported: Set<String>?
        let count: Int
        do { count = try await readToEnd(fromTheStart: false, reported: &reported) } catch let error as SyncError
            where error.isRefusal
        {
            guard before.cursor != nil, try copy.state().cursor == before.cursor else { throw error }
            // The server has refused the saved cursor.
            try startTrustedFeed()
            return try await readTrustedFeed()
        }
        try await fetcher.settleRechecks()
        try copy.updateState { $0.isComplete = true }
        return count
    }

    /// The stored records stay visible meanwhile. A feed need not report old deletes, so a listing must then find them.
    private func startTrustedFeed() throws {
        let isEmpty = try copy.newestConfirmedRecord() == nil
        try fetcher.listings?.setLastListing(isEmpty ? .now : nil, of: fetcher.schema.name)
        try copy.updateState { ($0.cursor, $0.mustRestart) = (nil, false) }
    }

    /// Stores the changes after the caller's own cursor, and passes each page on. The copy's cursor does not move.
    package func follow(after cursor: String?, _ body: (Page<Change>) async throws -> Void) async throws {
        try await forEachPage(after: cursor) { page, storePage in
            try fetcher.store.outbox.atomically(storePage)
            try await body(page)
        }
    }

    /// Calls `body` with each page, and with a function that stores the page's changes.
    private func forEachPage(
        after cursor: String?, _ body: (Page<Change>, _ storePage: () throws -> Void) async throws -> Void
    ) async throws {
        let marker = try copy.marker()
        try await StrataSyncCore.forEachPage(from: .cursor(cursor)) {
            try await fetcher.server.feed(after: $0.cursor, limit: RecordQuery.largestPage)
        } body: { page in
            try await body(page) {
                try fetcher.cache(page.elements, unreadable: page.unreadable, requestedAfter: marker) { row, stored in
                    (row.versionTag != nil || fetcher.trustsAnswers) && stored?.version == row.version
                }
            }
        }
    }

    // MARK: Reading

    /// Another process has moved the copy's cursor.
    private struct Overtaken: Error {}

    /// Each page commits together with its cursor, so an interrupted run resumes where it stopped. A page commits only if
    /// the copy's cursor is still the one that the page was requested with, so the copy never has a gap.
    /// - Returns: The number of changes. Their ids are added to `reported`, unless that is nil.
    private func readToEnd(fromTheStart restarts: Bool, reported: inout Set<String>?) async throws -> Int {
        var cursor = restarts ? nil : try copy.state().cursor
        var mustEmptyCopy = restarts
        var count = 0
        var total: Int?
        do {
            try await forEachPage(after: cursor) { page, storePage in
                reported?.formUnion(page.elements.map(\.id))
                try copy.atomicallyUnflushed {
                    if mustEmptyCopy { try copy.forget() }
                    guard try copy.state().cursor == cursor else { throw Overtaken() }
                    // The probes must be chosen before this page replaces `lastFromFeed`.
                    var probes = try copy.state().restoreProbes
                    if let reported, !page.elements.isEmpty, count == 0 || probes.contains(where: reported.contains) {
                        probes = try restoreProbes(except: reported).map(\.id)
                    }
                    try storePage()
                    try copy.updateState { state in
                        state.restoreProbes = probes
                        state.cursor = page.next.cursor
                        state.asOf = page.hasMore ? state.asOf ?? .now : .now
                        state.lastFromFeed = page.elements.last { $0.record != nil }?.id ?? state.lastFromFeed
                    }
                }
                // The total is needed only to report progress.
                if page.hasMore, cursor == nil, !fetcher.trustsAnswers { total = try? await fetcher.listedCount() }
                (cursor, mustEmptyCopy) = (page.next.cursor, false)
                count += page.elements.count
                if page.hasMore { fetcher.observer(.fetched(records: count, of: total)) }
            }
        } catch is Overtaken {
            count += try await readToEnd(fromTheStart: false, reported: &reported)
        } catch SyncError.invalidValues where cursor != nil && !fetcher.trustsAnswers {
            // The server no longer knows the cursor, so its data has been replaced.
            try await fetcher.confirmThatTheAPIAnswers()
            try fetcher.handleRestore()
        }
        return count
    }

    // MARK: Noticing a restore

    /// A way in which the server differs from the copy.
    private enum Difference {
        case record(AnyRecord)
        case count(inCopy: Int, onServer: Int)
    }

    /// The records to compare with the server. A restore undoes the latest changes, so it shows in the newest record that
    /// the feed has not reported. The user may have written that record after the restore, so the last record from the
    /// feed is compared too, and so are the probes that an interrupted run has left.
    private func restoreProbes(except reported: Set<String>) throws -> [AnyRecord] {
        let state = try copy.state()
        let newest = try copy.newestConfirmedRecord(except: reported)?.id
        var seen = reported
        let ids = (state.restoreProbes + [newest, state.lastFromFeed].compactMap { $0 }).filter {
            seen.insert($0).inserted
        }
        return try ids.prefix(Self.mostRestoreProbes).compactMap(copy.confirmedRecord)
    }

    private func compareWithServer(_ probes: [AnyRecord]) async throws -> Difference? {
        async let listed = Result(of: fetcher.listedCount)
        let unreadable = try copy.unreadableRows().map(\.id)
        let asked = try probes.filter { try remains(.record($0)) && !unreadable.contains($0.id) }
        var difference: Difference?
        for (record, fresh) in zip(asked, await asked.map(\.id).concurrentMap(fetcher.fetch)) {
            if let fresh = try fresh.unlessOneRouteFails(), fresh?.isSameVersion(as: record) != true {
                difference = .record(record)
            }
        }
        guard case let count?? = try await listed.unlessOneRouteFails(), difference == nil, !unreadable.contains(nil)
        else {
            return difference
        }
        let stored = try copy.confirmedCount()
        let isFeedSilent = try copy.state().lastFromFeed == nil && copy.newestConfirmedRecord() != nil
        guard stored == count, !isFeedSilent else { return .count(inCopy: stored, onServer: count) }
        try copy.updateState { $0.countsAgreed = true }
        return nil
    }

    /// Whether the copy is still as it was when the difference was found.
    private func remains(_ difference: Difference) throws -> Bool {
        switch difference {
        case .record(let record): try copy.confirmedRecord(withID: record.id) == record
        case .count(let count, _): try copy.confirmedCount() == count
        }
    }
}

extension Result where Failure == SyncError {
    /// Nil if only this route has failed. A check that cannot be made must not stop a feed that works.
    fileprivate func unlessOneRouteFails() throws -> Success? {
        if case .failure(let error) = self, error.isLimitedToOneRoute { return nil }
        return try get()
    }
}
