#if os(macOS) || os(iOS)
    import CryptoKit
    import Foundation
    import Security

    /// The macOS and iOS implementation of everything that differs between operating systems. Linux.swift has the same
    /// members, and explains them.
    enum Platform {
        static func folders(for app: String, environment: [String: String]) -> Folders {
            let support = Folders(root: URL.applicationSupportDirectory.path + "/" + app)
            return Folders(
                config: support.config, data: support.data, state: support.state,
                cache: URL.cachesDirectory.path + "/" + app)
        }

        static func keyring(for app: String, environment: [String: String], patience: Duration) -> (any Keyring)? {
            TimeLimitedKeyring(keyring: Keychain(service: app.lowercased()), patience: patience)
        }

        static func asciiHost(_ host: String) -> String? {
            host.removingPercentEncoding.flatMap { URLComponents(string: "http://" + $0)?.encodedHost }
        }

        static func httpDate(_ text: String) -> Date? {
            var parts = tm()
            guard strptime(text, "%a, %d %b %Y %H:%M:%S GMT", &parts) != nil else { return nil }
            return Date(timeIntervalSince1970: TimeInterval(timegm(&parts)))
        }

        static func sha256(_ bytes: [UInt8]) -> [UInt8] { Array(SHA256.hash(data: bytes)) }
        static func sha1(_ bytes: [UInt8]) -> [UInt8] { Array(Insecure.SHA1.hash(data: bytes)) }
    }

    private struct Keychain: Keyring {
        let service: String
        /// Returns nil if the Keychain has no such item. That happens on a device that was restored from another
        /// device's backup, and the user then signs in again.
        func lookUp(_ name: String) throws(StorageError) -> Secret? {
            var query = query(for: name)
            query[kSecReturnData as String] = true
            var found: CFTypeRef?
            let status = SecItemCopyMatching(query as CFDictionary, &found)
            if status == errSecItemNotFound { return nil }
            guard status == errSecSuccess, let data = found as? Data else {
                throw StorageError(.keyringLocked, path: name)
            }
            return Secret(String(decoding: data, as: UTF8.self))
        }

        /// Throws instead of returning false, so the secret never goes to a file, which backups would include.
        func store(_ secret: Secret, as name: String) throws(StorageError) -> Bool {
            let query = query(for: name)
            // Background work needs the token while the device is locked, and the token must not move to another device
            // with a backup.
            let values: [String: Any] = [
                kSecValueData as String: Data(secret.revealed.utf8),
                kSecAttrAccessible as String: kSecAttrAccessibleAfterFirstUnlockThisDeviceOnly,
            ]
            var status = SecItemUpdate(query as CFDictionary, values as CFDictionary)
            if status == errSecItemNotFound { status = SecItemAdd(query.merging(values) { $1 } as CFDictionary, nil) }
            guard status == errSecSuccess else { throw StorageError(.keyringLocked, path: name) }
            return true
        }

        func remove(_ name: String) { _ = SecItemDelete(query(for: name) as CFDictionary) }

        /// `name` is a file path. The home folder is removed from it, because that folder moves when an iOS app is
        /// updated.
        private func query(for name: String) -> [String: Any] {
            [
                kSecClass as String: kSecClassGenericPassword, kSecAttrService as String: service,
                kSecAttrAccount as String: String(name.trimmingPrefix(URL.homeDirectory.path)),
            ]
        }
    }
#endif
