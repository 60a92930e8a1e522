public import Domain
public import EngineDomain
import Synchronization

/// What is stored for an account, as a number of unsent writes.
public final class FakeLocalData: LocalData {
    private let unsent: Mutex<Int>

    public init(unsent: Int = 0) { self.unsent = Mutex(unsent) }

    public func withoutWriters<Value>(_ work: () throws(AppError) -> Value) throws(AppError) -> Value { try work() }
    public func unsentCount() -> Int { unsent.withLock { $0 } }
    public func erase() { unsent.withLock { $0 = 0 } }
}
