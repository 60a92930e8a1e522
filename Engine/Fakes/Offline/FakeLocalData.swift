public import EngineDomain
public import StrataDomain
import Synchronization

/// What is stored for an account, as a number of unsent writes.
public final class FakeLocalData: LocalData {
    private let unsent: Mutex<Int>

    /// `unsent` is the count until it is erased.
    public init(unsent: Int = 0) { self.unsent = Mutex(unsent) }

    /// Runs `work` at once. There is no writer to keep out.
    public func withoutWriters<Value>(_ work: () throws(AppError) -> Value) throws(AppError) -> Value { try work() }
    /// The number that it was made with, or 0 after `erase`.
    public func unsentCount() -> Int { unsent.withLock { $0 } }
    /// Sets the count to 0.
    public func erase() { unsent.withLock { $0 = 0 } }
}
