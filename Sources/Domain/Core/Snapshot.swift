/// Where a value was read from.
public enum Source: Equatable, Sendable {
    case server
    case storedCopy(asOf: Timestamp?, isComplete: Bool)
}

/// A value that was read, together with its source: the server, or a copy that is stored on this device.
public struct Snapshot<Value: Sendable>: Sendable {
    public var value: Value
    public let source: Source
    /// Set when the server answered, but the answer could not be saved to the stored copy.
    public let storageProblem: AppError?

    public init(_ value: Value, from source: Source = .server, storageProblem: AppError? = nil) {
        self.value = value
        self.source = source
        self.storageProblem = storageProblem
    }

    /// Whether the value came from the stored copy. This is true even if the copy is very recent.
    public var isStale: Bool { source != .server }

    /// Transforms the value, and keeps `source` and `storageProblem`.
    public func map<Other>(_ transform: (Value) -> Other) -> Snapshot<Other> {
        Snapshot<Other>(transform(value), from: source, storageProblem: storageProblem)
    }
}

extension Snapshot: Equatable where Value: Equatable {}
