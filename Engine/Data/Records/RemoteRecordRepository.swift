package import EngineDomain
package import EngineEndpoints
package import StrataData
package import StrataDomain
import StrataEndpoints
import StrataInfrastructure

/// One collection on a server. Its writes are in RemoteWrites.swift.
package struct RemoteRecordRepository: RecordRepository {
    let collection: RemoteCollection
    let api: APIClient
    let endpoints: any RecordEndpoints
    let saves: Broadcast

    /// Repositories for the same collection share `saves`, so that each one is notified of the others' writes.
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
        // Only the stored copy can give every record at once, because pages shift while they are read.
        guard query.pageSize != nil else { throw .invalid(InputName.pageSize, .required) }
        let endpoint = endpoints.list(collection, query, at: position)
        let page =
            position == .number(1)
            ? try await sendToCollection(endpoint, to: .read()) : try await api.send(endpoint, to: .read())
        return Snapshot(try page.withinLimit())
    }

    package func record(withID id: String) async throws(AppError) -> Snapshot<AnyRecord> {
        Snapshot(try await fetch(id).value)
    }

    func fetch(_ id: String) async throws(AppError) -> (value: AnyRecord, reply: HTTPResponse) {
        var endpoint = endpoints.record(collection, id: id).withReply
        // A proxy that compresses a reply makes its ETag weak, and a weak ETag cannot be used in `If-Match`.
        endpoint.headers["Accept-Encoding"] = "identity"
        do { return try await api.send(endpoint, to: .read(subject(id))) } catch {
            if case .notFound = error, await isMissing() { throw unsupported }
            throw error
        }
    }

    /// Returns nil if the server answers that the record does not exist.
    func recordIfPresent(_ id: String) async throws(AppError) -> AnyRecord? {
        do { return try await fetch(id).value } catch {
            guard error == .notFound(subject(id)) else { throw error }
            return nil
        }
    }

    /// Sends a request to a route that every collection has. If that route answers 404 while the server is healthy, the
    /// server does not have the collection, and this throws `unsupported`.
    func sendToCollection<Response>(_ endpoint: Endpoint<Response>, to operation: Operation) async throws(AppError)
        -> Response
    {
        do { return try await api.send(endpoint, to: operation) } catch {
            if error == .notFound(.route), await isMissing() { throw unsupported }
            throw error
        }
    }

    private func isMissing() async -> Bool {
        guard !collection.isMain, case .notFound = await failureOfList() else { return false }
        return await Trail.$current.withValue(nil) { await (try? api.send(endpoints.health, to: .read())) != nil }
    }

    /// The error that the collection's list gives, if any. This request only helps to explain another request's
    /// failure, so it is not recorded for the `why` command.
    func failureOfList() async -> AppError? {
        let list = endpoints.list(collection, RecordQuery(pageSize: 1), at: .number(1))
        return await Trail.$current.withValue(nil) {
            do throws(AppError) { _ = try await api.send(list, to: .read()) } catch { return error }
            return nil
        }
    }

    var unsupported: AppError { .unsupported(.named(schema.name.plural)) }
    func subject(_ id: String) -> AppError.Resource { .record(schema.name.singular, id: id) }
}

extension Page {
    func withinLimit() throws(AppError) -> Page {
        try unreadable.requireWithinLimit()
        return self
    }
}
