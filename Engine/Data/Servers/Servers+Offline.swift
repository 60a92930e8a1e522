import Domain

extension RemoteRecordRepository {
    /// Nil for a backend with no feed.
    package var feedProbe: RemoteServerCheck.Probe? {
        guard let endpoint = (endpoints as? any FeedEndpoints)?.feed(collection, after: nil, limit: 20) else {
            return nil
        }
        return RemoteServerCheck.Probe(route: endpoint.route) { () async throws(AppError) in
            try await feed(after: nil, limit: 20).requiringEveryRow()
        }
    }
}
