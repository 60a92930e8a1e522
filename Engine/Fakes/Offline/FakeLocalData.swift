public import EngineDomain
public import StrataDomain
import Synchronization

/// Fakes an account's local data. It stores only the number of unsent writes.
public final class FakeLocalData: LocalData {
    private let unsent: Mutex<Int>

    /// `unsent` is the number of unsent writes until `erase` is called.
    public init(unsent: Int = 0) { self.unsent = Mutex(unsent) }

    /// Runs `work` at once, because the fake has no writers to lock out.
    public func withoutWriters<Value>(_ work: () throws(AppError) -> Value) throws(AppError) -> Value { try work() }
    /// The number that was passed to `init`, or 0 after `erase`.
    public func unsentCount() -> Int { unsent.withLock { $0 } }
    /// Sets the count to 0.
    public func erase() { unsent.withLock { $0 = 0 } }
}
