/// A server in memory, for tests and previews. Give one to two stores to simulate two devices.
///
///     let server = InMemoryRemote<Issue>()
///     let store = try SyncStore(folder: folder, remotes: [server])
///     await server.failNextWrites(.loseReply)
public actor InMemoryRemote<Model: SyncModel>: Remote {
    /// What can go wrong with a write.
    public enum Failure: Sendable {
        /// The server does not get the request, and the client cannot tell.
        case loseRequest
        /// The server saves the write, and the client gets no reply.
        case loseReply
        /// The server refuses the write with this error.
        case refuse(RemoteError)
    }

    /// The error for a lost request or reply, and for any request while the remote is offline.
    public struct ConnectionLost: Error {}

    /// The guarantees that this remote keeps. Without them, it ignores keys and versions.
    public nonisolated let guarantees: RemoteGuarantees
    /// The server's records, oldest first.
    public private(set) var records: [RemoteRecord<Model>] = []

    private let pageSize: Int
    private var isOffline = false
    private var failures: [Failure] = []
    private var replies: [String: RemoteRecord<Model>?] = [:]
    private var lastID = 0
    private var lastVersion = 0

    /// Creates a server that has these values, with the ids "1", "2" and so on.
    public init(_ values: [Model] = [], guarantees: RemoteGuarantees = [], pageSize: Int = 100) {
        self.guarantees = guarantees
        self.pageSize = max(1, pageSize)
        records = values.enumerated().map {
            RemoteRecord(id: String($0 + 1), value: $1, version: guarantees.contains(.versions) ? "0" : nil)
        }
        lastID = values.count
    }

    // MARK: Controlling the server

    /// While the remote is offline, every request fails.
    public func setOffline(_ isOffline: Bool) { self.isOffline = isOffline }

    /// Makes the next writes fail in these ways, in order.
    public func failNextWrites(_ failures: Failure...) { self.failures = failures }

    /// Adds a record, as another user would.
    @discardableResult
    public func insert(_ value: Model) -> RemoteRecord<Model> {
        lastID += 1
        let record = RemoteRecord(id: String(lastID), value: value, version: nextVersion())
        records.append(record)
        return record
    }

    /// Changes a record, as another user would. Returns nil if there is no such record.
    @discardableResult
    public func change(_ id: String, _ change: @Sendable (inout Model) -> Void) -> RemoteRecord<Model>? {
        guard let index = records.firstIndex(where: { $0.id == id }) else { return nil }
        change(&records[index].value)
        records[index].version = nextVersion()
        return records[index]
    }

    /// Deletes a record, as another user would.
    public func remove(_ id: String) { records.removeAll { $0.id == id } }

    // MARK: Requests

    /// The cursor is the position of the page's first record.
    public func list(cursor: String?) throws -> RemotePage<Model> {
        if isOffline { throw ConnectionLost() }
        guard let start = Int(cursor ?? "0"), start >= 0 else { throw RemoteError(status: 400) }
        let rest = records.dropFirst(start)
        return RemotePage(Array(rest.prefix(pageSize)), next: rest.count > pageSize ? String(start + pageSize) : nil)
    }

    /// Returns nil for an unknown id.
    public func fetch(id: String) throws -> RemoteRecord<Model>? {
        if isOffline { throw ConnectionLost() }
        return records.first { $0.id == id }
    }

    /// Gives the record the next id.
    public func create(_ value: Model, key: String) throws -> RemoteRecord<Model> {
        try requireFound(write(key) { insert(value) })
    }

    /// Replaces the whole value.
    public func update(_ old: RemoteRecord<Model>, to value: Model, key: String) throws -> RemoteRecord<Model> {
        try requireFound(
            write(key) {
                try requireCurrent(old)
                return change(old.id) { $0 = value }
            })
    }

    /// Fails with status 404 for an unknown id.
    public func delete(_ old: RemoteRecord<Model>, key: String) throws {
        _ = try write(key) {
            try requireCurrent(old)
            remove(old.id)
            return nil
        }
    }

    private func write(_ key: String, _ save: () throws -> RemoteRecord<Model>?) throws -> RemoteRecord<Model>? {
        if isOffline { throw ConnectionLost() }
        let failure = failures.isEmpty ? nil : failures.removeFirst()
        if case .loseRequest = failure { throw ConnectionLost() }
        if case .refuse(let error) = failure { throw error }
        let reply = if let earlier = replies[key] { earlier } else { try save() }
        if guarantees.contains(.idempotencyKeys) { replies[key] = .some(reply) }
        if case .loseReply = failure { throw ConnectionLost() }
        return reply
    }

    private func requireCurrent(_ old: RemoteRecord<Model>) throws {
        let current = try requireFound(records.first { $0.id == old.id })
        guard !guarantees.contains(.versions) || current.version == old.version else { throw RemoteError.stale }
    }

    private func requireFound(_ record: RemoteRecord<Model>?) throws -> RemoteRecord<Model> {
        guard let record else { throw RemoteError(status: 404) }
        return record
    }

    private func nextVersion() -> String? {
        lastVersion += 1
        return guarantees.contains(.versions) ? String(lastVersion) : nil
    }
}
