package import Domain
package import Infrastructure

/// A backend with a feed of changes. It has `Capability.feed` too.
package protocol FeedEndpoints: RecordEndpoints {
    func feed(_ collection: RemoteCollection, after cursor: String?, limit: Int) -> Endpoint<Page<Change>>
}

extension RemoteRecordRepository: RecordServer {
    package var capabilities: Set<Capability> { endpoints.capabilities }

    package func feed(after cursor: String?, limit: Int) async throws(AppError) -> Page<Change> {
        guard let endpoints = endpoints as? any FeedEndpoints else { throw .unsupported(.feed) }
        return try await sendToCollection(endpoints.feed(collection, after: cursor, limit: limit), to: .read())
    }
}
