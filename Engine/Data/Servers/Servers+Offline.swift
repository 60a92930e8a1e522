import EngineEndpoints
import StrataData
import StrataDomain
import StrataInfrastructure

extension RemoteRecordRepository {
    /// Nil for a backend with no feed.
    package var feedProbe: RemoteServerCheck.Probe? {
        guard let endpoint = (endpoints as? any FeedEndpoints)?.feed(collection, after: nil, limit: 20) else {
            return nil
        }
        return RemoteServerCheck.Probe(route: endpoint.route) { () async throws(AppError) in
            // A server answers 410 when this collection has no feed on purpose, which is not a problem.
            let shared = endpoint.expecting(410).reading { response throws(NetworkError) in response.status == 410 }
            if await (try? api.send(shared, to: .read())) == true { return }
            try await feed(after: nil, limit: 20).requiringEveryRow()
        }
    }
}
