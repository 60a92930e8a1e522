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

    public func map<Other>(_ transform: (Value) -> Other) -> Snapshot<Other> {
        Snapshot<Other>(transform(value), from: source, storageProblem: storageProblem)
    }
}

extension Snapshot: Equatable where Value: Equatable {}
