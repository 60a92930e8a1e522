import Synchronization

/// Tells any number of listeners that something has changed. Changes that come quickly are told as one.
public final class Broadcast: Sendable {
    private let listeners = Mutex<[String: AsyncStream<Void>.Continuation]>([:])

    /// Begins with no listeners.
    public init() {}

    /// A stream of the changes from now on. It holds at most one that has not been read.
    public func listen() -> AsyncStream<Void> {
        let (stream, listener) = AsyncStream.makeStream(of: Void.self, bufferingPolicy: .bufferingNewest(1))
        let id = uniqueID()
        listeners.withLock { $0[id] = listener }
        listener.onTermination = { [self] _ in listeners.withLock { $0[id] = nil } }
        return stream
    }

    /// Tells every listener, and waits for none. Any thread may call it.
    public func send() {
        for listener in listeners.withLock({ Array($0.values) }) { listener.yield() }
    }
}
