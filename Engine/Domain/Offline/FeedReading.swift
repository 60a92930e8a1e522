import StrataDomain

// Following a server's feed, and noticing that the server was restored from a backup.
extension SyncedCollection {
    /// Each costs a request, and every interrupted run can add two.
    private static let mostWitnesses = 8

    func feedPage(at position: PagePosition) async throws(AppError) -> Page<Change> {
        try await server.feed(after: position.cursor, limit: RecordQuery.largestPage)
    }

    /// - Returns: The number of changes.
    /// - Throws: `unsupported` if the list must be walked instead.
    func followFeed() async throws(AppError) -> Int {
        let before = try copy.state()
        guard !before.feedHasGaps || before.mustRestart else { throw .unsupported(.feed) }
        // A row with no id cannot be fetched by itself, so the only way to try it again is to read everything.
        let hasRowWithNoID = try copy.unreadableRows().contains { $0.id == nil }
        let wasWalked = try before.isComplete && before.cursor == nil ? copy.newestConfirmedRecord() != nil : false
        let restarts = hasRowWithNoID || wasWalked || before.mustRestart
        // The ids of which the feed has news. Nil when it is read from the start, and so tells of every record.
        var news: Set<String>? = try copy.newestConfirmedRecord() == nil || restarts ? nil : []
        var count = try await readFeed(fromTheStart: restarts, news: &news)
        try await settleRechecks()
        let witnesses = try news.map(restoreWitnesses) ?? []

        // A change made a moment ago looks like a restore too, but then the feed explains it.
        var doubt: Doubt?
        for _ in 1...2 {
            guard try !copy.state().mustRestart else { return count }
            doubt = try await compareWithServer(witnesses)
            if doubt != nil { count += try await readFeed(fromTheStart: false, news: &news) }
            if case .count(let inCopy, let onServer) = doubt, inCopy > onServer, try copy.state().countsAgreed,
                try copy.confirmedCount() == inCopy, try await dropUnlistedRecords(count: inCopy - onServer)
            {
                doubt = nil
            }
            guard let doubt, try remains(doubt) else {
                try copy.updateState { state in
                    state.isComplete = true
                    state.witnesses = []
                }
                return count
            }
        }
        let state = try copy.state()
        guard case .count(let inCopy, let onServer) = doubt, !state.countsAgreed || state.lastFromFeed == nil else {
            try noteRestore()
            return count
        }
        // The feed has never accounted for all the server's records.
        try copy.updateState { $0.feedHasGaps = onServer > 0 && onServer >= inCopy }
        return count + (try await walkList())
    }

    /// A way in which the server differs from the copy.
    private enum Doubt {
        case record(AnyRecord)
        case count(inCopy: Int, onServer: Int)
    }

    /// A restore undoes the latest changes first, so it shows in the newest record of which the feed has no news. That
    /// may be the user's own from after the restore, so the last one from the feed is looked at too, as are any that an
    /// interrupted run has left unchecked.
    private func restoreWitnesses(except news: Set<String>) throws(AppError) -> [AnyRecord] {
        let state = try copy.state()
        let newest = try copy.newestConfirmedRecord(except: news)?.id
        var seen = news
        let ids = (state.witnesses + [newest, state.lastFromFeed].compactMap { $0 }).filter { seen.insert($0).inserted }
        return try ids.prefix(Self.mostWitnesses).map(copy.confirmedRecord).compactMap { $0 }
    }

    private func compareWithServer(_ witnesses: [AnyRecord]) async throws(AppError) -> Doubt? {
        async let listed = capture(listedCount)
        let unreadable = try copy.unreadableRows().map(\.id)
        var asked: [AnyRecord] = []
        for record in witnesses where try remains(.record(record)) && !unreadable.contains(record.id) {
            asked.append(record)
        }
        var doubt: Doubt?
        for (record, fresh) in zip(
            asked, await asked.sideBySide { record throws(AppError) in try await reread(record.id) })
        {
            if let fresh = try fresh.unlessOneRouteFails(), fresh?.isSameVersion(as: record) != true {
                doubt = .record(record)
            }
        }
        guard case let count?? = try await listed.unlessOneRouteFails(), doubt == nil, !unreadable.contains(nil) else {
            return doubt
        }
        let stored = try copy.confirmedCount()
        let isFeedSilent = try copy.state().lastFromFeed == nil ? copy.newestConfirmedRecord() != nil : false
        guard stored == count, !isFeedSilent else { return .count(inCopy: stored, onServer: count) }
        try copy.updateState { $0.countsAgreed = true }
        return nil
    }

    private func remains(_ doubt: Doubt) throws(AppError) -> Bool {
        switch doubt {
        case .record(let record): try copy.confirmedRecord(withID: record.id) == record
        case .count(let count, _): try copy.confirmedCount() == count
        }
    }

    /// Reads to the end of the feed, and returns the number of changes. Their ids are added to `news`, unless that is nil.
    private func readFeed(fromTheStart restarts: Bool, news: inout Set<String>?) async throws(AppError) -> Int {
        var reading = FeedReading(cursor: restarts ? nil : try copy.state().cursor, replacesCopy: restarts)
        do {
            try await forEachPage(from: .cursor(reading.cursor), fetch: feedPage) { page async throws(AppError) in
                news?.formUnion(page.elements.map(\.id))
                try await store(page, among: news, &reading)
            }
        } catch {
            if reading.wasOvertaken { return reading.count + (try await readFeed(fromTheStart: false, news: &news)) }
            guard reading.cursor != nil, case .invalidInput = error else { throw error }
            // The server no longer knows the cursor, so its data was replaced.
            try await confirmThatTheAPIAnswers()
            try noteRestore()
        }
        return reading.count
    }

    private struct FeedReading {
        var cursor: String?
        var replacesCopy: Bool
        var count = 0
        var total: Int?
        /// Set when another process has moved the copy's cursor.
        var wasOvertaken = false
    }

    /// A page commits together with its cursor, so an interrupted run resumes where it stopped. It commits only onto
    /// the cursor that it followed, so a copy never has a gap.
    private func store(_ page: Page<Change>, among news: Set<String>?, _ reading: inout FeedReading)
        async throws(AppError)
    {
        try copy.atomicallyUnflushed { () throws(AppError) in
            if reading.replacesCopy { try copy.forget() }
            reading.wasOvertaken = try copy.state().cursor != reading.cursor
            guard !reading.wasOvertaken else { throw .cancelled }
            // They are chosen before this page replaces `lastFromFeed`.
            var witnesses = try copy.state().witnesses
            if let news, !page.elements.isEmpty, reading.count == 0 || witnesses.contains(where: news.contains) {
                witnesses = try restoreWitnesses(except: news).map(\.id)
            }
            try copy.apply(page.elements, unreadable: page.unreadable)
            try copy.updateState { state in
                state.witnesses = witnesses
                state.cursor = page.next.cursor
                state.asOf = page.hasMore ? state.asOf ?? .now : .now
                state.lastFromFeed = page.elements.last { $0.record != nil }?.id ?? state.lastFromFeed
            }
        }
        // The total only sizes the progress bar.
        if page.hasMore, reading.cursor == nil { reading.total = try? await listedCount() }
        reading.cursor = page.next.cursor
        reading.replacesCopy = false
        reading.count += page.elements.count
        if page.hasMore { activity?.report(.fetchingRecords, done: reading.count, of: reading.total) }
    }
}

extension Result where Failure == AppError {
    /// Nil if the server answered badly on this one route. A check that cannot be made must not stop a feed that works.
    fileprivate func unlessOneRouteFails() throws(AppError) -> Success? {
        switch self {
        case .success(let value): value
        case .failure(.server(.failed)), .failure(.decoding), .failure(.forbidden): nil
        case .failure(let error): throw error
        }
    }
}
