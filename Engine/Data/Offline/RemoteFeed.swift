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

    /// A 404 here, while the list answers, means that this collection has no feed on this server.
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

    /// Where the client chooses ids, only a server with a feed remembers those that were deleted.
    package func canResendCreate(key: String) async throws(AppError) -> Bool {
        guard let id = endpoints.chosenID(forKey: key) else { return true }
        do { _ = try await feed(after: nil, limit: 1) } catch {
            guard error == .unsupported(.feed) else { throw error }
            return try await recordIfPresent(id) != nil
        }
        return true
    }
}
