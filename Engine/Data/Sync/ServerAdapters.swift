package import EngineDomain

/// Lets the sync core use one of the engine's collections on a server.
struct ServerAdapter: RecordServer {
    let remote: any RemoteRecords
    let guarantees: ServerGuarantees

    init(_ remote: any RemoteRecords) {
        self.remote = remote
        guarantees = ServerGuarantees(remote.capabilities)
    }

    var schema: Schema { remote.schema }

    func page(at position: PagePosition, size: Int) async throws -> Page<AnyRecord> {
        try await reading(size) { try await remote.page(of: RecordQuery(pageSize: size), at: position).value }
    }

    func record(withID id: String) async throws -> AnyRecord {
        try await requesting { try await remote.record(withID: id).value }
    }

    func send(_ write: Write, key: String) async throws -> AnyRecord? {
        try await requesting { try await remote.send(write, key: key).record }
    }

    func feed(after cursor: String?, limit: Int) async throws -> Page<Change> {
        try await reading(limit) { try await remote.feed(after: cursor, limit: limit) }
    }

    func canResendCreate(key: String) async throws -> Bool {
        try await requesting { try await remote.canResendCreate(key: key) }
    }
}

/// Lets the sync core use a server's route for batches.
struct BatchAdapter: BatchServer {
    let route: any RemoteBatchRoute

    var largestBatch: Int { route.largestBatch }

    func save(_ entries: [OutboxEntry]) async throws -> BatchOutcome<SyncError> {
        try await requesting { try await route.save(entries) }.mapError(SyncError.init(meaningOf:))
    }
}

/// Marks a request for the largest page size as a long job. The core uses that size only to fetch a whole collection,
/// which takes long whichever command needs it.
private func reading<Value>(_ pageSize: Int, _ request: () async throws -> Value) async throws -> Value {
    guard pageSize == RecordQuery.largestPage else { return try await requesting(request) }
    return try await RequestOptions.asLongJob { try await requesting(request) }
}

private func requesting<Value>(_ request: () async throws -> Value) async throws -> Value {
    do { return try await request() } catch let error as AppError { throw SyncError(meaningOf: error) }
}

extension ServerGuarantees {
    package init(_ capabilities: Set<Capability>) {
        self = []
        if capabilities.contains(.idempotencyKeys) { insert(.idempotencyKeys) }
        if capabilities.contains(.versions) { formUnion([.versions, .orderedVersions]) }
        if capabilities.contains(.protectedReferences) { insert(.protectedReferences) }
    }
}

extension SyncError {
    /// Classifies a failed request for the sync core. An error that no request is expected to throw becomes `other`,
    /// which stops the sync.
    package init(meaningOf error: AppError) {
        let cause = ErrorCause(error)
        self =
            switch error {
            case .networkUnavailable(.connectionLost), .timedOut: .noAnswer(cause)
            case .networkUnavailable: .unreachable(cause)
            case .server(.failed(let status)): .serverFailed(status: status)
            case .server(.intercepted): .intercepted
            case .server: .unavailable(cause)
            case .rateLimited(let wait): .rateLimited(retryAfter: wait)
            case .unauthorized(.refused): .tokenRefused
            case .unauthorized: .unauthorized(cause)
            case .createdWithoutID: .createdWithoutID
            case .decoding(.field(let path)): .unreadableField(path)
            case .decoding: .unreadableReply(cause)
            case .outcomeUnknown:
                .outcomeUnknown(
                    cause: error.unknownOutcome?.cause.map(Self.init(meaningOf:)), entry: error.unknownOutcome?.entry)
            // `feed` is a named capability too, so it must be matched first.
            case .unsupported(.feed): .noFeed
            case .unsupported(.named(let name)): .noCollection(name)
            case .forbidden: .forbidden
            case .notFound(.route): .notFound(.route)
            case .notFound(.record(let noun, let id)): .notFound(.record(noun, id: id))
            case .conflict(.inUse(let title)): .inUse(title: title)
            case .conflict: .stale
            case .invalidInput(let errors): .invalidValues(errors.map(FieldProblem.init))
            case .unknown(let status): .refused(status: status)
            case .custom(let code): .refusedWithCode(code.name)
            case .cancelled: .cancelled
            default: .other(cause)
            }
    }
}

extension FieldProblem {
    fileprivate init(_ error: FieldError) {
        switch error.reason {
        case .refusedByServer(let text): self.init(error.field, .refusedByServer(text))
        case .tooLargeForServer: self.init(error.field, .tooLargeForServer)
        default: self.init(error.field, .other(ErrorCause(error.reason)))
        }
    }
}
