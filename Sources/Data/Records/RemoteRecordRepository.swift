package import Domain
import Infrastructure

/// One collection on a server.
package struct RemoteRecordRepository: RecordRepository {
    let collection: RemoteCollection
    let api: APIClient
    let endpoints: any RecordEndpoints
    private let saves: Broadcast

    /// Repositories for one collection share `saves`, so that each hears of the others' writes.
    package init(
        _ collection: RemoteCollection, api: APIClient, endpoints: any RecordEndpoints, saves: Broadcast = Broadcast()
    ) {
        self.saves = saves
        self.collection = collection
        self.api = api
        self.endpoints = endpoints
    }

    package var schema: Schema { collection.schema }

    package func changes() -> AsyncStream<Void> { saves.listen() }

    package func page(of query: RecordQuery, at position: PagePosition) async throws(AppError) -> Snapshot<
        Page<AnyRecord>
    > {
        guard query.pageSize != nil else { return Snapshot(try await everything(matching: query)) }
        let endpoint = endpoints.list(collection, query, at: position)
        guard position == .number(1) else { return Snapshot(try await api.send(endpoint, to: .read())) }
        return Snapshot(try await sendToCollection(endpoint, to: .read()))
    }

    package func record(withID id: String) async throws(AppError) -> Snapshot<AnyRecord> {
        do { return Snapshot(try await api.send(endpoints.record(collection, id: id), to: .read(subject(id)))) } catch {
            if case .notFound = error, await isMissing() { throw unsupported }
            throw error
        }
    }

    package func save(_ write: Write, key: String) async throws(AppError) -> WriteResult<FieldValues> {
        if write.changesNothing { return WriteResult(write.base, .unchanged) }
        defer { saves.send() }
        if write.isCreate {
            return WriteResult(
                try await sendToCollection(endpoints.save(write, in: collection, key: key), to: .write()))
        }

        let base = write.base
        if !endpoints.capabilities.contains(.versions) {
            // Stands in for `If-Match`. It narrows the race without closing it: a change can land just after this read.
            guard try await record(withID: base.id).value.isSameVersion(as: base) else { throw .conflict(.refused) }
        }
        guard write.isDelete else {
            return WriteResult(
                try await api.send(endpoints.save(write, in: collection, key: key), to: .write(subject(base.id))))
        }
        let status = try await api.send(
            endpoints.delete(base, in: collection, key: key).status, to: .write(subject(base.id)))
        // A portal can answer 200 to anything, so any success but 204 is believed only if the record is gone.
        if status != 204, await !isGone(base.id) { throw .outcomeUnknown(cause: .server(.intercepted)) }
        return WriteResult(nil)
    }

    /// For a route that every served collection has. A 404 there, while the server answers otherwise, means that it
    /// lacks the collection.
    func sendToCollection<Response>(_ endpoint: Endpoint<Response>, to operation: Operation) async throws(AppError)
        -> Response
    {
        do { return try await api.send(endpoint, to: operation) } catch {
            if error == .notFound(.route), await isMissing() { throw unsupported }
            throw error
        }
    }

    private func isMissing() async -> Bool {
        guard collection.mayBeMissing else { return false }
        // These requests only explain another's failure, so they leave no note for `why`.
        return await Trail.$current.withValue(nil) {
            let list = endpoints.list(collection, RecordQuery(pageSize: 1), at: .number(1))
            guard
                case .failure(.notFound) = await capture({ () async throws(AppError) in
                    try await api.send(list, to: .read())
                })
            else {
                return false
            }
            return await (try? api.send(endpoints.health, to: .read())) != nil
        }
    }

    private func isGone(_ id: String) async -> Bool {
        do { _ = try await record(withID: id) } catch { return error == .notFound(subject(id)) }
        return false
    }

    /// Numbered pages shift under a concurrent write, so a walk counts only if the total stayed the same.
    private func everything(matching query: RecordQuery) async throws(AppError) -> Page<AnyRecord> {
        var paged = query
        paged.pageSize = RecordQuery.largestPage
        let fetch = { @Sendable [paged] (position: PagePosition) async throws(AppError) in
            try await page(of: paged, at: position).value
        }
        for _ in 1...3 {
            var records: [AnyRecord] = []
            var totals: Set<Int?> = []
            try await forEachPage(from: .number(1), fetch: fetch) { page throws(AppError) in
                guard page.unreadable.isEmpty else { throw .decoding(.unreadableRows(page.unreadable)) }
                records += page.elements
                totals.insert(page.totalCount)
            }
            guard Set(records.map(\.id)).count == records.count, totals == [nil] || totals == [records.count] else {
                continue
            }
            return Page(records, number: 1, size: .max, totalCount: records.count)
        }
        throw .decoding(.listKeptChanging)
    }

    private var unsupported: AppError { .unsupported(.named(schema.name.plural)) }
    private func subject(_ id: String) -> AppError.Resource { .record(schema.name.singular, id: id) }
}
