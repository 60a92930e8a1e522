/// A way in which the demo server is to misbehave.
public struct Fault: Equatable, Sendable {
    public var kind: String
    /// The status, the seconds or the rate, for the kinds that take one.
    public var value: Double?
    /// How many requests it affects; nil means until it is cleared.
    public var times: Int?
    public var retryAfter: Int?
    public var seed: Int?

    public init(kind: String, value: Double? = nil, times: Int? = nil, retryAfter: Int? = nil, seed: Int? = nil) {
        self.kind = kind
        self.value = value
        self.times = times
        self.retryAfter = retryAfter
        self.seed = seed
    }
}

/// Sets, lists and clears the demo server's faults. The server judges them, so there is no rule for a use case to add.
public protocol FaultRepository: Sendable {
    func add(_ fault: Fault) async throws(AppError) -> [Fault]
    func faults() async throws(AppError) -> [Fault]
    func clearFaults() async throws(AppError)
}
