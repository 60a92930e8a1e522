import Foundation

/// A safe place for secrets, such as the Keychain. It is called from any thread.
public protocol Keyring: Sendable {
    /// - Returns: Nil if there is no such secret.
    /// - Throws: `keyringLocked` if there may be one.
    func lookUp(_ name: String) throws(StorageError) -> Secret?
    /// - Returns: Whether it was stored. If not, it goes to a private file.
    /// - Throws: `keyringLocked` if it was not stored, and must not go to a file.
    func store(_ secret: Secret, as name: String) throws(StorageError) -> Bool
    func remove(_ name: String)
}

/// Keeps each secret in the system keyring if there is one that takes it, and otherwise in a 0600 file.
///
/// A secret is named by that file's path. When the keyring has it the file only says so, which spares every other
/// run from asking the keyring.
public struct SecretStore: Sendable {
    /// Where a secret is kept.
    public enum Place: Sendable {
        case keyring, file
    }

    private static let inKeyring = Data("keyring\n".utf8)
    private static let inFile = Data("file\n".utf8)
    private let keyring: (any Keyring)?

    /// With nil, every secret goes to a file.
    public init(keyring: (any Keyring)?) { self.keyring = keyring }

    /// With the Keychain on Apple's platforms and, on Linux, the Secret Service if there is one.
    /// `patience` is how long that may take to be unlocked.
    public static func system(for app: String = "Strata", environment: [String: String], patience: Duration)
        -> SecretStore
    {
        SecretStore(keyring: Platform.keyring(for: app, environment: environment, patience: patience))
    }

    /// Nil if there is no such secret. It reads only the file, and never asks the keyring.
    public func place(of path: String) throws(StorageError) -> Place? {
        try Files.readIfPresent(path).map { $0 == Self.inKeyring ? .keyring : .file }
    }

    /// Nil if there is no such secret. Throws `keyringLocked` if it is in a keyring that is out of reach.
    public func read(_ path: String) throws(StorageError) -> Secret? {
        guard let contents = try Files.readIfPresent(path) else { return nil }
        if contents.starts(with: Self.inFile) {
            return Secret(String(decoding: contents.dropFirst(Self.inFile.count), as: UTF8.self))
        }
        guard contents == Self.inKeyring else { throw StorageError(.damaged, path: path) }
        guard let keyring else { throw StorageError(.keyringLocked, path: path) }
        return try keyring.lookUp(path)
    }

    /// Replaces any secret at that path, in the keyring or in the file.
    public func write(_ secret: Secret, to path: String) throws(StorageError) {
        let wasInKeyring = try place(of: path) == .keyring
        if try keyring?.store(secret, as: path) == true {
            if !wasInKeyring { try Files.writeEvenWhenFull(Self.inKeyring, to: path) }
        } else {
            try Files.writeEvenWhenFull(Self.inFile + Data(secret.revealed.utf8), to: path)
            if wasInKeyring { keyring?.remove(path) }
        }
    }

    /// Removes it from both the keyring and the disk. One that is not there is no failure.
    public func remove(_ path: String) throws(StorageError) {
        // Also when the file has the secret: a keyring that was locked at the fall-back still has an older one.
        keyring?.remove(path)
        try Files.remove(path)
    }
}
