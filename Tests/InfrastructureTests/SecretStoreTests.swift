import Testing

@testable import StrataInfrastructure
@testable import StrataTestSupport

struct SecretStoreTests {
    /// It takes a secret and forgets it, as a Keychain does that was restored onto another device.
    private struct Forgetful: Keyring {
        var isLocked = false

        func lookUp(_ name: String) -> Secret? { nil }
        func remove(_ name: String) {}

        func store(_ secret: Secret, as name: String) throws(StorageError) -> Bool {
            if isLocked { throw StorageError(.keyringLocked, path: name) }
            return true
        }
    }

    private let folder = TemporaryFolder()

    @Test func aSecretThatTheKeyringHasLostIsAbsentAndNotLocked() throws {
        let store = SecretStore(keyring: Forgetful())
        try store.write(Secret("token"), to: folder.path + "/tokens")
        #expect(try store.read(folder.path + "/tokens") == nil)
    }

    @Test func aKeyringCanKeepASecretFromGoingToAFile() {
        let store = SecretStore(keyring: Forgetful(isLocked: true))
        #expect(throws: StorageError.self) { try store.write(Secret("token"), to: folder.path + "/tokens") }
        #expect(folder.entries == [])
    }

    @Test func aKeyringThatNeverAnswersCountsAsLocked() {
        struct Asking: Keyring {
            let latch = Latch()

            func lookUp(_ name: String) -> Secret? {
                latch.hold()
                return Secret("late")
            }
            func store(_ secret: Secret, as name: String) -> Bool { true }
            func remove(_ name: String) {}
        }
        let asking = Asking()
        defer { asking.latch.release() }

        let error = #expect(throws: StorageError.self) {
            try TimeLimitedKeyring(keyring: asking, patience: .milliseconds(10)).lookUp("name")
        }
        #expect(error?.reason == .keyringLocked)
        #expect(
            (try? TimeLimitedKeyring(keyring: asking, patience: .seconds(60)).store(Secret("x"), as: "name")) == true)
    }
}
