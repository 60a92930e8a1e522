package import StrataSyncCore

// The routes of an in-memory server, as the core calls them.
extension InMemoryServer<SyncError> {
    package nonisolated func collection(_ schema: Schema) -> any RecordServer {
        CollectionRoutes(server: self, schema: schema)
    }
    package nonisolated var batchRoute: any BatchServer { BatchRoute(server: self) }
}

private struct CollectionRoutes: RecordServer {
    let server: InMemoryServer<SyncError>
    let schema: Schema

    var guarantees: ServerGuarantees { server.guarantees }

    func page(at position: PagePosition, size: Int) async throws -> Page<AnyRecord> {
        try await server.page(position.number ?? 1, size: size, of: schema.name)
    }
    func record(withID id: String) async throws -> AnyRecord { try await server.record(id, in: schema.name) }
    func send(_ write: Write, key: String) async throws -> AnyRecord? { try await server.save(write, key: key) }
    func feed(after cursor: String?, limit: Int) async throws -> Page<Change> {
        try await server.feed(of: schema.name, after: cursor, limit: limit)
    }
    func canResendCreate(key: String) -> Bool { true }
}

private struct BatchRoute: BatchServer {
    let server: InMemoryServer<SyncError>
    let largestBatch = 1_000

    func save(_ entries: [OutboxEntry]) async throws -> BatchOutcome<SyncError> { try await server.save(entries) }
}
