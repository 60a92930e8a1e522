import DataLayer
import Domain
import EngineData
package import EngineDomain
import ShopData
import ShopDomain

extension Strata {
    /// Every collection. The first is the one that a command means without `--collection`.
    nonisolated static let collections: [RemoteCollection] = [
        .items,
        .orders,
        // new-feature adds here
    ]

    package static var schemas: [Schema] { collections.map(\.schema) }
}

extension Wiring {
    var remoteCollections: [RemoteRecordRepository] {
        zip(Strata.collections, account.changes).map {
            RemoteRecordRepository($0, api: api, endpoints: account.backend, saves: $1)
        }
    }

    /// The offline repositories wrap the remote ones, and nothing above can tell which it has.
    var repositories: [any RecordRepository] { offlineRepositories }

    var itemRepository: any ItemRepository { EngineItemRepository(repository(for: ItemFields.schema)) }

    func records<Fields: RecordFields>() -> any RecordUseCase<Fields> {
        DefaultRecordUseCase<Fields>(repository: repository(for: Fields.schema), others: repositories)
    }

    func repository(for schema: Schema) -> any RecordRepository {
        guard let repository = repositories.first(where: { $0.schema == schema }) else {
            preconditionFailure("Add \(schema.name.plural) to Strata.collections.")
        }
        return repository
    }
}
