import Foundation
import StrataSync

struct Item: SyncModel {
    var name = ""
    var price = ""
    var category = "other"
    var description: String?
    var tags: [String] = []
    var createdAt = ""
    var updatedAt = ""

    static let collectionName = "items"
    static let fields: [Field<Self>] = [
        Field("name", \.name, .indexed), Field("price", \.price), Field("category", \.category),
        Field("description", \.description), Field("tags", \.tags), Field("createdAt", \.createdAt, .readOnly),
        Field("updatedAt", \.updatedAt, .readOnly),
    ]

    static let screen = Query<Item>(\.category == "other").sorted(by: \.name).limit(50)
}

struct WithStrata: OfflineStore {
    private let store: SyncStore

    init(server: Server, folder: URL) throws {
        store = try SyncStore(folder: folder, remotes: [ItemRemote(server: server)])
    }

    func firstSync() async throws { try await store.sync() }
    func allRows() async throws -> [Synced<Item>] { try await store.fetch(Query<Item>()) }
    func screen() async throws -> [Synced<Item>] { try await store.fetch(Item.screen) }

    func screenWithoutIndex() async throws -> [Synced<Item>] {
        try await store.fetch(Query<Item>(\.category == "other").sorted(by: \.price).limit(50))
    }

    func rename(_ row: Synced<Item>, to name: String) async throws { try await store.edit(row) { $0.name = name } }
}

/// The edits in the benchmark stay offline, so this remote only lists.
private struct ItemRemote: Remote {
    let server: Server

    func list(cursor: String?) async throws -> RemotePage<Item> {
        let number = Int(cursor ?? "") ?? 1
        let records = try await server.page(number).map { json in
            let item = Item(
                name: json.name, price: json.price, category: json.category, description: json.description,
                tags: json.tags, createdAt: json.createdAt, updatedAt: json.updatedAt)
            return RemoteRecord(id: json.id, value: item, version: String(json.version))
        }
        return RemotePage(records, next: records.count < Server.pageSize ? nil : String(number + 1))
    }

    func fetch(id: String) throws -> RemoteRecord<Item>? { throw RemoteError.notSent }
    func create(_ value: Item, key: String) throws -> RemoteRecord<Item> { throw RemoteError.notSent }
    func delete(_ old: RemoteRecord<Item>, key: String) throws { throw RemoteError.notSent }

    func update(_ old: RemoteRecord<Item>, to value: Item, key: String) throws -> RemoteRecord<Item> {
        throw RemoteError.notSent
    }
}
