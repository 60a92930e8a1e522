/// Runs a piece of work once for everyone who asks for it while it is under way.
///
/// A cancelled asker stops waiting, but the work goes on: others may need it, and a refresh must never be cut off
/// between the server's answer and its storing.
public final class SharedWork<Key: Hashable & Sendable, Value: Sendable>: Sendable {
    private let waiting = Guarded<[Key: [AsyncStream<Value>.Continuation]]>([:])

    /// Begins with no work under way. No result is kept once its work has ended.
    public init() {}

    /// How many have asked for work that is still under way.
    var askers: Int { waiting.value.values.joined().count }

    /// Returns nil if the asker was cancelled first.
    public func value(for key: Key, work: @escaping @Sendable () async -> Value) async -> Value? {
        let (answer, asker) = AsyncStream.makeStream(of: Value.self)
        let isFirst = waiting.update { waiting in
            waiting[key, default: []].append(asker)
            return waiting[key]?.count == 1
        }
        if isFirst {
            Task {
                let value = await work()
                for asker in waiting.update({ $0.removeValue(forKey: key) }) ?? [] { asker.yield(value) }
            }
        }
        return await answer.first { _ in true }
    }
}
