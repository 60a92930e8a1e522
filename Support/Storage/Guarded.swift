import Foundation

/// A lock that its holder may take again. The thread sanitizer falsely reports a contended `Mutex`, and Foundation's
/// locks would add ICU's 44 MB to the binary. It is `@unchecked Sendable` because it wraps a C mutex.
package final class RecursiveLock: @unchecked Sendable {
    private let mutex = UnsafeMutablePointer<pthread_mutex_t>.allocate(capacity: 1)

    package init() {
        var attributes = pthread_mutexattr_t()
        pthread_mutexattr_init(&attributes)
        pthread_mutexattr_settype(&attributes, Int32(PTHREAD_MUTEX_RECURSIVE))
        pthread_mutex_init(mutex, &attributes)
    }

    deinit {
        pthread_mutex_destroy(mutex)
        mutex.deallocate()
    }

    package func holding<Result, Failure>(_ body: () throws(Failure) -> Result) throws(Failure) -> Result {
        pthread_mutex_lock(mutex)
        defer { pthread_mutex_unlock(mutex) }
        return try body()
    }

    /// As `holding`, but returns nil at once if another thread has the lock.
    package func holdingIfFree<Result, Failure>(_ body: () throws(Failure) -> Result) throws(Failure) -> Result? {
        guard pthread_mutex_trylock(mutex) == 0 else { return nil }
        defer { pthread_mutex_unlock(mutex) }
        return try body()
    }
}

/// A value that any thread may use. The layers above use `Mutex`; this one runs under the thread sanitizer.
package final class Guarded<Value>: @unchecked Sendable {
    private let lock = RecursiveLock()
    private var stored: Value

    package init(_ value: Value) { stored = value }

    package var value: Value { update { $0 } }

    /// For a value that is an object. Unlike `update`, calls of this may nest.
    package func holding<Result, Failure>(_ body: (Value) throws(Failure) -> Result) throws(Failure) -> Result {
        try lock.holding { () throws(Failure) in try body(value) }
    }

    package func update<Result, Failure>(_ body: (inout Value) throws(Failure) -> Result) throws(Failure) -> Result {
        try lock.holding { () throws(Failure) in try body(&stored) }
    }
}

/// Runs work that blocks. A serial queue gets a thread of its own, however many others are blocked.
package func onOwnThread(_ work: @escaping @Sendable () -> Void) {
    DispatchQueue(label: "blocking").async(execute: work)
}
