/// Makes single requests for one collection, and stores the answers in its copy.
package struct RecordFetcher: Sendable {
    private static let concurrentFetches = 8

    package let server: any RecordServer
    package let copy: any StoredCopy
    let store: LocalStore
    let archive: (any CopyArchive)?
    /// Nil if an interrupted listing must start again.
    let listings: (any ListingLog)?
    let observer: SyncObserver

    var schema: Schema { server.schema }
    var trustsAnswers: Bool { server.guarantees.contains(.trustedAnswers) }

    /// Fetches and stores one record.
    /// - Returns: Nil if the API itself says that there is no such record.
    package func fetch(_ id: String) async throws -> AnyRecord? {
        let before = try copy.confirmedRecord(withID: id)
        let fresh: AnyRecord
        do { fresh = try await server.record(withID: id) } catch let error as SyncError where error.isRefusal {
            try await confirmThatTheAPIAnswers()
            guard case .notFound = error else { throw error }
            return nil
        }
        try cache(fresh, inPlaceOf: before)
        return fresh.withAbsentAsEmpty
    }

    /// A record that cannot be fetched counts as unreadable, so that its unknown values are never taken for empty ones.
    func fetchAll(_ ids: [String]) async throws {
        for start in stride(from: 0, to: ids.count, by: Self.concurrentFetches) {
            let group = Array(ids[start...].prefix(Self.concurrentFetches))
            for (id, result) in zip(group, await group.concurrentMap(fetch)) {
                switch result {
                case .success(_?): break
                case .success(nil), .failure(.forbidden): try copy.add([Recheck(id: id, unreadableField: "reply")])
                case .failure(.unreadableField(let field)): try copy.add([Recheck(id: id, unreadableField: field)])
                case .failure(let error): throw error
                }
            }
            observer(.fetched(records: start + group.count, of: ids.count))
        }
    }

    /// Fetches the record of each `Recheck`. A record that cannot be fetched counts as unreadable until the next sync.
    func settleRechecks() async throws {
        var gone: [String] = []
        for recheck in try copy.rechecks() where recheck.id != Recheck.missingID {
            let wasStored = try copy.confirmedRecord(withID: recheck.id) != nil
            do {
                guard let record = try await fetch(recheck.id) else {
                    gone.append(recheck.id)
                    continue
                }
                if !wasStored { try copy.overwrite(.upsert(record)) }
            } catch SyncError.forbidden {
                gone.append(recheck.id)
            } catch SyncError.unreadableField(let field) {
                try copy.add([Recheck(id: recheck.id, unreadableField: field)])
            } catch SyncError.serverFailed {
                try copy.add([Recheck(id: recheck.id, unreadableField: recheck.unreadableField ?? "reply")])
            }
        }
        // These are removed last. If another record has revealed a restore, they are then still in the saved copy.
        for id in gone { try copy.overwrite(.delete(id: id)) }
    }

    /// A refusal does not show who sent it. It counts as the API's answer only if the list can be read right afterwards.
    /// - Throws: `intercepted` if the list is refused or unreadable too.
    package func confirmThatTheAPIAnswers() async throws {
        guard !trustsAnswers else { return }
        do { _ = try await listedCount() } catch let error as SyncError where error.isUnreadable || error.isRefusal {
            throw SyncError.intercepted
        }
    }

    /// Makes one successful request, or throws. Fetching a known record is usually cheaper than fetching a page.
    func makeContact() async throws {
        guard trustsAnswers else { return try await confirmThatTheAPIAnswers() }
        if let known = try copy.newestConfirmedRecord() {
            do { if try await fetch(known.id) != nil { return } } catch let error as SyncError
                where !error.stopsAllRequests
            {
                // Only this record may be affected, so the list is tried too.
            }
        }
        _ = try await listedCount()
    }

    func listedCount() async throws -> Int? { try await server.page(at: .number(1), size: 1).totalCount }

    /// Stores records that the caller has got from the server.
    package func cache(_ records: [AnyRecord]) throws {
        try store.outbox.atomically {
            try copy.apply(records.map(Change.upsert))
            try copy.markStarted()
        }
    }

    /// Stores a record that was fetched by its id.
    /// - Parameter before: What the copy had when the request was sent. The reply is newer than that, so if the reply
    ///   shows an earlier state, the server has been restored.
    package func cache(_ fresh: AnyRecord, inPlaceOf before: AnyRecord?) throws {
        let fresh = fresh.withAbsentAsEmpty
        try store.outbox.atomically {
            try copy.updateState { $0.otherFields = Set($0.otherFields + fresh.otherFields).sorted() }
            guard let before, try copy.confirmedRecord(withID: fresh.id) == before else { return try cache([fresh]) }
            let wentBack =
                server.guarantees.contains(.orderedVersions)
                ? fresh.contradicts(before) : fresh.version < before.version
            if wentBack || !fresh.identity.matches(before) { try handleRestore() }
            try copy.overwrite(.upsert(fresh))
        }
    }

    /// Stores the rows of a page. Call this inside a transaction.
    ///
    /// If two versions of a record have the same number, only the timing shows which is newer. The page's row wins if the
    /// stored row is from before the request. Otherwise the stored row may be the reply to a later write, so it stays.
    /// - Parameters:
    ///   - marker: The copy's marker from before the first page was requested.
    ///   - isOrderedByTiming: Whether that rule applies to a row. If not, the record is fetched by its id later.
    func cache(
        _ changes: [Change], unreadable: [UnreadableRow], requestedAfter marker: Int,
        isOrderedByTiming: (_ row: AnyRecord, _ stored: AnyRecord?) -> Bool
    ) throws {
        try copy.apply(changes)
        if !unreadable.isEmpty {
            try copy.add(unreadable.map { Recheck(id: $0.id ?? Recheck.missingID, unreadableField: $0.field) })
        }
        let toRecheck = Set(try copy.rechecks().map(\.id))
        for case .upsert(let row) in changes where toRecheck.contains(row.id) {
            let stored = try copy.confirmedRecord(withID: row.id)
            guard isOrderedByTiming(row, stored),
                try stored?.isSameVersion(as: row) == true || !copy.hasStored(row.id, since: marker)
            else { continue }
            try copy.overwrite(.upsert(row.completed(by: stored)))
        }
    }

    /// Saves the copies of all collections, and marks them to be read again from the start. A restore affects them all.
    func handleRestore() throws {
        var paths: [String] = []
        try store.outbox.atomically {
            guard try !copy.state().mustRestart else { return }
            let own = store.collections.filter { $0.schema == schema }
            for collection in own + store.collections.filter({ $0.schema != schema })
            where try !collection.copy.state().mustRestart {
                if let archive, try collection.copy.newestConfirmedRecord() != nil {
                    paths.append(try archive.save(collection.copy, of: collection.schema))
                }
                try collection.copy.updateState {
                    $0.mustRestart = true
                    $0.restores += 1
                }
            }
        }
        if !paths.isEmpty { observer(.serverWentBack(savedCopies: paths)) }
    }
}

extension Array where Element: Sendable {
    /// Runs `work` on all elements concurrently. One failure does not stop the others.
    /// - Returns: The results, in the order of the elements.
    func concurrentMap<Value: Sendable>(_ work: @escaping @Sendable (Element) async throws -> Value) async -> [Result<
        Value, SyncError
    >] {
        await withTaskGroup(of: (Int, Result<Value, SyncError>).self) { group in
            for (index, element) in enumerated() {
                group.addTask { (index, await Result(of: { try await work(element) })) }
            }
            var results: [(Int, Result<Value, SyncError>)] = []
            for await result in group { results.append(result) }
            return results.sorted { $0.0 < $1.0 }.map(\.1)
        }
    }
}
