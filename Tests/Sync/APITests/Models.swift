import Foundation
import StrataSync

@testable import StrataTestSupport

struct Place: Codable, Equatable, Sendable {
    var city = ""
    var street: String?
    var tags: Set<String> = []
}

enum Priority: String, Codable, Comparable, Sendable {
    case low, normal, high

    static func < (left: Self, right: Self) -> Bool { left.rank < right.rank }
    private var rank: Int { [Self.low, .normal, .high].firstIndex(of: self)! }
}

struct Milestone: SyncModel {
    var title = ""

    static let collectionName = "milestones"
    static let fields: [Field<Self>] = [Field("title", \.title)]
}

struct Ticket: SyncModel {
    var title = ""
    var isOpen = true
    var estimate: Double?
    var priority = Priority.normal
    var place: Place?
    var marks: Set<Int> = []
    var milestone: Reference<Milestone>?
    var related: Set<Reference<Ticket>> = []
    var file: String?

    static let collectionName = "tickets"
    static let fields: [Field<Self>] = [
        Field("title", \.title, .indexed), Field("isOpen", \.isOpen), Field("estimate", \.estimate),
        Field("priority", \.priority), Field("place", \.place), Field("marks", \.marks),
        Field("milestone", \.milestone, .indexed), Field("related", \.related), Field("file", \.file, .deviceOnly),
    ]
}

/// A store and its two servers.
final class Device: Sendable {
    let folder = TemporaryFolder()
    let tickets: InMemoryRemote<Ticket>
    let milestones: InMemoryRemote<Milestone>
    let store: SyncStore

    init(_ values: [Ticket] = [], guarantees: RemoteGuarantees = [.versions]) throws {
        tickets = InMemoryRemote(values, guarantees: guarantees, pageSize: 10)
        milestones = InMemoryRemote(guarantees: guarantees)
        store = try SyncStore(folder: URL(filePath: folder.path), remotes: [tickets, milestones])
    }

    func first() async throws -> Synced<Ticket> {
        try await store.sync()
        return try await store.fetch(Query<Ticket>())[0]
    }

    var serverValues: [Ticket] { get async { await tickets.records.map(\.value) } }
}

/// Passes each request on to a server in memory. A test can replace any of them.
struct ScriptedRemote<Model: SyncModel>: Remote {
    let server: InMemoryRemote<Model>
    let calls = Shared<[String]>([])
    var beforeList: @Sendable (String?) async throws -> RemotePage<Model>? = { _ in nil }
    var afterCreate: @Sendable (inout RemoteRecord<Model>) async throws -> Void = { _ in }
    var beforeUpdate: @Sendable (RemoteRecord<Model>, Model) async throws -> Void = { _, _ in }
    var guarantees: RemoteGuarantees { server.guarantees }

    func list(cursor: String?) async throws -> RemotePage<Model> {
        calls.update { $0.append("list \(cursor ?? "-")") }
        if let page = try await beforeList(cursor) { return page }
        return try await server.list(cursor: cursor)
    }

    func fetch(id: String) async throws -> RemoteRecord<Model>? {
        calls.update { $0.append("fetch \(id)") }
        return try await server.fetch(id: id)
    }

    func create(_ value: Model, key: String) async throws -> RemoteRecord<Model> {
        var record = try await server.create(value, key: key)
        try await afterCreate(&record)
        return record
    }

    func update(_ old: RemoteRecord<Model>, to value: Model, key: String) async throws -> RemoteRecord<Model> {
        try await beforeUpdate(old, value)
        return try await server.update(old, to: value, key: key)
    }

    func delete(_ old: RemoteRecord<Model>, key: String) async throws { try await server.delete(old, key: key) }

    func takeCalls() -> [String] { calls.update { exchange(&$0, with: []) } }
}

extension TemporaryFolder {
    func store(_ remotes: any Remote...) throws -> SyncStore {
        try SyncStore(folder: URL(filePath: path), remotes: remotes)
    }
}

extension SyncStore {
    func titles() async throws -> [String] { try await fetch(Query<Milestone>().sorted(by: \.title)).map(\.title) }
}

let everyGuarantee: [RemoteGuarantees] = [[], .versions, .idempotencyKeys, [.versions, .idempotencyKeys]]
