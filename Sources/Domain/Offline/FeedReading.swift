// Following a server's feed, and noticing that the server was restored from a backup.
extension SyncedCollection {
    func feedPage(at position: PagePosition) async throws(AppError) -> Page<Change> {
        try await server.feed(after: position.cursor, limit: RecordQuery.largestPage)
    }

    /// Returns the number of changes.
    func followFeed() async throws(AppError) -> Int {
        // A row with no id cannot be fetched by itself, so the only way to try it again is to read everything.
        let hasRowWithoutID = try copy.unreadableRows().contains { $0.id == nil }
        let restarts = try copy.state().mustRestart || hasRowWithoutID
        let witnesses = restarts ? [] : try latestKnownRecords()
        var count = try await readFeed(fromTheStart: restarts)
        try await settleRechecks()
        // A change made a moment ago looks like a restore too, but then the feed explains it.
        for _ in 1...2 {
            guard try !copy.state().mustRestart, let doubt = try await compareWithServer(witnesses) else {
                return count
            }
            count += try await readFeed(fromTheStart: false)
            guard try remains(doubt) else { return count }
        }
        try noteRestore()
        return count
    }

    /// A way in which the server differs from the copy.
    private enum Doubt {
        case record(AnyRecord)
        case count(inCopy: Int)
    }

    /// A restore undoes the latest changes first. The newest record may be the user's own from after the restore, so
    /// the last one from the feed is looked at too.
    private func latestKnownRecords() throws(AppError) -> [AnyRecord] {
        let newest = try copy.newestConfirmedRecord()
        guard let id = try copy.state().lastFromFeed, id != newest?.id else { return newest.map { [$0] } ?? [] }
        return [newest, try copy.confirmedRecord(withID: id)].compactMap { $0 }
    }

    private func compareWithServer(_ witnesses: [AnyRecord]) async throws(AppError) -> Doubt? {
        async let listed = capture(listedCount)
        let unreadable = try copy.unreadableRows().map(\.id)
        var doubt: Doubt?
        for record in witnesses where try remains(.record(record)) && !unreadable.contains(record.id) {
            let fresh = await capture { () async throws(AppError) in try await reread(record.id) }
            if let fresh = try fresh.unlessOneRouteFails(), fresh?.isSameVersion(as: record) != true {
                doubt = .record(record)
            }
        }
        guard case let count?? = try await listed.unlessOneRouteFails(), doubt == nil, !unreadable.contains(nil) else {
            return doubt
        }
        let stored = try copy.confirmedCount()
        guard stored != count else {
            try copy.updateState { $0.countsAgreed = true }
            return nil
        }
        // Some servers count otherwise than their feed does. That is no sign of anything.
        return try copy.state().countsAgreed ? .count(inCopy: stored) : nil
    }

    private func remains(_ doubt: Doubt) throws(AppError) -> Bool {
        switch doubt {
        case .record(let record): try copy.confirmedRecord(withID: record.id) == record
        case .count(let count): try copy.confirmedCount() == count
        }
    }

    /// Reads to the end of the feed, and returns the number of changes.
    private func readFeed(fromTheStart restarts: Bool) async throws(AppError) -> Int {
        var reading = FeedReading(cursor: restarts ? nil : try copy.state().cursor, replacesCopy: restarts)
        do {
            try await forEachPage(from: .cursor(reading.cursor), fetch: feedPage) { page async throws(AppError) in
                try await store(page, &reading)
            }
        } catch {
            if reading.wasOvertaken { return reading.count + (try await readFeed(fromTheStart: false)) }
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
    private func store(_ page: Page<Change>, _ reading: inout FeedReading) async throws(AppError) {
        try outbox.atomically { () throws(AppError) in
            if reading.replacesCopy { try copy.forget() }
            reading.wasOvertaken = try copy.state().cursor != reading.cursor
            guard !reading.wasOvertaken else { throw .cancelled }
            try copy.apply(page.elements, unreadable: page.unreadable)
            try copy.updateState { state in
                state.cursor = page.next.cursor
                state.isComplete = state.isComplete || !page.hasMore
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
