/// Who gave an answer.
public enum Source: Equatable, Sendable {
    case server
    case storedCopy(asOf: Timestamp?, isComplete: Bool)
}

/// Something that was read, and where it came from.
public struct Snapshot<Value: Sendable>: Sendable {
    /// What was read.
    public var value: Value
    /// The server, or the stored copy with its age.
    public let source: Source
    /// Set when the server answered but the stored copy could not take the answer.
    public let storageProblem: AppError?

    /// By default, it is a fresh answer from the server.
    public init(_ value: Value, from source: Source = .server, storageProblem: AppError? = nil) {
        self.value = value
        self.source = source
        self.storageProblem = storageProblem
    }

    /// Whether it came from the stored copy, however new that is.
    public var isStale: Bool { source != .server }

    /// Another value, with the same source and storage problem.
    public func map<Other>(_ transform: (Value) -> Other) -> Snapshot<Other> {
        Snapshot<Other>(transform(value), from: source, storageProblem: storageProblem)
    }
}

extension Snapshot: Equatable where Value: Equatable {}
