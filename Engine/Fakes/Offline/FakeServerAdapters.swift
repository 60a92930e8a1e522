/// One collection of a `FakeServer`.
struct FakeRecordServer: RemoteRecords {
    let server: FakeServer
    let schema: Schema

    var capabilities: Set<Capability> {
        server.capabilities
    }

    func changes() -> AsyncStream<Void> { server.news.listen() }

    func record(withID id: String) async throws(AppError) -> Snapshot<AnyRecord> {
        Snapshot(try await server.record(id, in: schema.name))
    }

    func save(_ write: Write, key: String) async throws(AppError) -> WriteResult<FieldValues> {
        try await send(write, key: key)
    }

    func send(_ write: Write, key: String) async throws(AppError) -> WriteResult<FieldValues> {
        WriteResult(try await server.save(write, key: key))
    }

    func feed(after cursor: String?, limit: Int) async throws(AppError) -> Page<Change> {
        return try await server.feed(of: schema.name, after: cursor, limit: limit)
    }

    func canResendCreate(key: String) -> Bool { true }

    func page(of query: RecordQuery, at position: PagePosition) async throws(AppError) -> Snapshot<Page<AnyRecord>> {
        Snapshot(try await server.page(position.number ?? 1, size: query.pageSize ?? 20, of: schema.name))
    }
}

/// The batch route of a `FakeServer`.
struct FakeBatchServer: RemoteBatchRoute {
    let server: FakeServer
    let largestBatch = 1_000

    func save(_ entries: [OutboxEntry]) async throws(AppError) -> BatchOutcome<AppError> {
        try await server.save(entries)
    }
}
