import Foundation

/// Wraps a keyring, and throws `keyringLocked` if that keyring does not answer in time.
///
/// The Keychain can show a dialog and wait forever, for example after each rebuild of the program. Without a time
/// limit, that would hang a script.
struct TimeLimitedKeyring: Keyring {
    let keyring: any Keyring
    let patience: Duration

    func lookUp(_ name: String) throws(StorageError) -> Secret? {
        try waiting(for: name) { () throws(StorageError) in try keyring.lookUp(name) }
    }

    func store(_ secret: Secret, as name: String) throws(StorageError) -> Bool {
        try waiting(for: name) { () throws(StorageError) in try keyring.store(secret, as: name) }
    }

    func remove(_ name: String) { try? waiting(for: name) { keyring.remove(name) } }

    private func waiting<Value: Sendable>(
        for name: String, _ work: @escaping @Sendable () throws(StorageError) -> Value
    ) throws(StorageError) -> Value {
        let answer = Guarded<Result<Value, StorageError>?>(nil)
        let answered = DispatchSemaphore(value: 0)
        DispatchQueue(label: "keyring").async {
            let result = Result(catching: work)
            answer.update { $0 = result }
            answered.signal()
        }
        _ = answered.wait(timeout: .now() + patience / .seconds(1))
        guard let result = answer.value else { throw StorageError(.keyringLocked, path: name) }
        return try result.get()
    }
}
