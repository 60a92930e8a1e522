import Foundation

/// A value that any thread may use. The thread sanitizer falsely reports a contended `Mutex`, and `NSLock` would add
/// ICU's 44 MB to the binary.
package final class Locked<Value>: @unchecked Sendable {
    private let lock = DispatchSemaphore(value: 1)
    private var stored: Value

    package init(_ value: Value) { stored = value }

    package var value: Value { update { $0 } }

    package func update<Result, Failure>(_ body: (inout Value) throws(Failure) -> Result) throws(Failure) -> Result {
        lock.wait()
        defer { lock.signal() }
        return try body(&stored)
    }
}
