import Foundation

/// A secure store for secrets, such as the Keychain. Its methods may be called from any thread.
public protocol Keyring: Sendable {
    /// - Returns: Nil if there is no such secret.
    /// - Throws: `keyringLocked` if the keyring cannot be read, so the secret may still exist.
    func lookUp(_ name: String) throws(StorageError) -> Secret?
    /// - Returns: Whether the secret was stored. If not, `SecretStore` writes it to a private file.
    /// - Throws: `keyringLocked` if the secret was not stored and must not be written to a file.
    func store(_ secret: Secret, as name: String) throws(StorageError) -> Bool
    func remove(_ name: String)
}

/// Keeps each secret in the system keyring or, if no keyring accepts it, in a file that only the user can read (mode
/// 0600).
///
/// The path of that file is the secret's name. When the secret is in the keyring, the file holds only a marker. The app
/// therefore asks the keyring only for secrets that are really there.
public struct SecretStore: Sendable {
    public enum Place: Sendable {
        case keyring, file
    }

    private static let inKeyring = Data("keyring\n".utf8)
    private static let inFile = Data("file\n".utf8)
    private let keyring: (any Keyring)?

    /// If `keyring` is nil, every secret is written to a file.
    public init(keyring: (any Keyring)?) { self.keyring = keyring }

    /// Uses the Keychain on Apple's platforms, and the Secret Service on Linux if it is available. `patience` is how
    /// long to wait for the user to unlock the keyring.
    public static func system(for app: String = "Strata", environment: [String: String], patience: Duration)
        -> SecretStore
    {
        SecretStore(keyring: Platform.keyring(for: app, environment: environment, patience: patience))
    }

    /// Returns where the secret is kept, or nil if there is no such secret. This method never asks the keyring.
    public func place(of path: String) throws(StorageError) -> Place? {
        try Files.readIfPresent(path).map { $0 == Self.inKeyring ? .keyring : .file }
    }

    /// Returns nil if there is no such secret. Throws `keyringLocked` if the secret is in a keyring that is locked or
    /// unavailable.
    public func read(_ path: String) throws(StorageError) -> Secret? {
        guard let contents = try Files.readIfPresent(path) else { return nil }
        if contents.starts(with: Self.inFile) {
            return Secret(String(decoding: contents.dropFirst(Self.inFile.count), as: UTF8.self))
        }
        guard contents == Self.inKeyring else { throw StorageError(.damaged, path: path) }
        guard let keyring else { throw StorageError(.keyringLocked, path: path) }
        return try keyring.lookUp(path)
    }

    /// Replaces any secret that is already stored for `path`, in the keyring or in the file.
    public func write(_ secret: Secret, to path: String) throws(StorageError) {
        let wasInKeyring = try place(of: path) == .keyring
        if try keyring?.store(secret, as: path) == true {
            if !wasInKeyring { try Files.writeEvenWhenFull(Self.inKeyring, to: path) }
        } else {
            try Files.writeEvenWhenFull(Self.inFile + Data(secret.revealed.utf8), to: path)
            if wasInKeyring { keyring?.remove(path) }
        }
    }

    /// Removes the secret from both the keyring and the disk. A missing secret is not an error.
    public func remove(_ path: String) throws(StorageError) {
        // Clear the keyring even if the secret is in the file. If the keyring was locked when `write` fell back to the
        // file, the keyring still has an older secret.
        keyring?.remove(path)
        try Files.remove(path)
    }
}
