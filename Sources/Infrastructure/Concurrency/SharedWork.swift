/// Runs a piece of work once for all callers that ask for the same key while that work is running. The result is not
/// cached after the work ends.
///
/// A cancelled caller stops waiting, but the work continues. Other callers may need the result, and a token refresh
/// must never stop between receiving the new tokens and storing them.
public final class SharedWork<Key: Hashable & Sendable, Value: Sendable>: Sendable {
    private let waiting = Guarded<[Key: [AsyncStream<Value>.Continuation]]>([:])

    public init() {}

    /// The number of callers whose work is still running, including callers that were cancelled.
    var askers: Int { waiting.value.values.joined().count }

    /// Returns nil if the caller is cancelled before the work ends.
    public func value(for key: Key, work: @escaping @Sendable () async -> Value) async -> Value? {
        let (answer, caller) = AsyncStream.makeStream(of: Value.self)
        let isFirst = waiting.update { waiting in
            waiting[key, default: []].append(caller)
            return waiting[key]?.count == 1
        }
        if isFirst {
            Task {
                let value = await work()
                for caller in waiting.update({ $0.removeValue(forKey: key) }) ?? [] { caller.yield(value) }
            }
        }
        return await answer.first { _ in true }
    }
}
