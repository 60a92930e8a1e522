import EngineData
package import EngineDomain
import EngineEndpoints
import StrataData
import StrataDomain

extension Wiring {
    var remoteCollections: [RemoteRecordRepository] {
        zip(link.collections, account.changes).map {
            RemoteRecordRepository($0, api: api, endpoints: account.backend, saves: $1)
        }
    }

    /// The offline repositories wrap the remote ones behind the same protocol, so use cases need not know the
    /// difference.
    var repositories: [any RecordRepository] {
        OfflineRecordRepository.all(in: engine)
    }

    package func repository(for schema: Schema) -> any RecordRepository { repositories[index(of: schema)] }

    func records<Fields: RecordFields>() -> any RecordUseCase<Fields> {
        let all = repositories
        return DefaultRecordUseCase<Fields>(repository: all[index(of: Fields.schema)], others: all)
    }

    func index(of schema: Schema) -> Int {
        guard let index = link.collections.firstIndex(where: { $0.schema == schema }) else {
            preconditionFailure("Add \(schema.name.plural) to the app's collections.")
        }
        return index
    }
}
