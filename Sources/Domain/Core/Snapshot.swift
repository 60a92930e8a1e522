/// When the stored copy and the outbox may stand in for the server.
public enum OfflinePolicy: Sendable {
    /// For scripts: success means that the server answered.
    case never
    /// For people: stored content first, and writes wait out an outage.
    case whenUnreachable
    case always
}

/// Who gave an answer.
public enum Source: Equatable, Sendable {
    case server
    case storedCopy(asOf: Timestamp?, isComplete: Bool)
}

/// Something that was read, and where it came from.
public struct Snapshot<Value: Sendable>: Sendable {
    public var value: Value
    public let source: Source
    /// Set when the server answered but the stored copy could not take the answer.
    public let storageProblem: AppError?

    public init(_ value: Value, from source: Source = .server, storageProblem: AppError? = nil) {
        self.value = value
        self.source = source
        self.storageProblem = storageProblem
    }

    public var isStale: Bool { source != .server }
}

/// Receives the stored copy's answer while the server's is on its way.
public typealias Preview<Value: Sendable> = @Sendable (Snapshot<Value>) async -> Void

extension OfflinePolicy {
    /// Stored first, then fresh: the one rule that every read follows.
    func read<Value>(
        stored: () throws(AppError) -> Snapshot<Value>, preview: Preview<Value>,
        fresh: () async throws(AppError) -> Snapshot<Value>
    ) async throws(AppError) -> Snapshot<Value> {
        if self == .always { return try stored() }
        // A copy that cannot be read only costs the preview: the fresh read reports the storage problem.
        if self == .whenUnreachable, let snapshot = try? stored() { await preview(snapshot) }
        return try await fresh()
    }
}
