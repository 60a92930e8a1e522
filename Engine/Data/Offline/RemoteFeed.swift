package import EngineDomain
import EngineEndpoints
import StrataData
package import StrataDomain
import StrataEndpoints
import StrataInfrastructure

extension RemoteRecordRepository: RemoteRecords {
    package var capabilities: Set<Capability> {
        endpoints.protectsReferences ? endpoints.capabilities.union([.protectedReferences]) : endpoints.capabilities
    }

    /// If the feed answers 404 but the list works, this collection has no feed on this server.
    package func feed(after cursor: String?, limit: Int) async throws(AppError) -> Page<Change> {
        guard let endpoints = endpoints as? any FeedEndpoints else { throw .unsupported(.feed) }
        do {
            return try await sendToCollection(endpoints.feed(collection, after: cursor, limit: limit), to: .read())
                .withinLimit()
        } catch {
            guard error == .notFound(.route), await failureOfList() == nil else { throw error }
            throw .unsupported(.feed)
        }
    }

    /// When the client chooses ids, only a server with a feed remembers deleted ids. Without a feed, resending a create
    /// could bring back a deleted record, so it is safe only if the record still exists.
    package func canResendCreate(key: String) async throws(AppError) -> Bool {
        guard let id = endpoints.chosenID(forKey: key) else { return true }
        do { _ = try await feed(after: nil, limit: 1) } catch {
            guard error == .unsupported(.feed) else { throw error }
            return try await recordIfPresent(id) != nil
        }
        return true
    }
}
