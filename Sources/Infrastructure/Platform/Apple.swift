#if os(macOS) || os(iOS)
    import CryptoKit
    import Foundation
    import Security

    /// What differs between systems, as macOS and iOS have it. Linux.swift explains the members.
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
        /// A device that was restored from another's backup has no item, and its user signs in again.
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

        /// It never leaves a secret to a file, since backups would carry that.
        func store(_ secret: Secret, as name: String) throws(StorageError) -> Bool {
            let query = query(for: name)
            // A sync in the background needs its token while the device is locked, and no backup should carry it.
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

        /// A name is a path, and an update moves an iOS app's home, so that part is left out.
        private func query(for name: String) -> [String: Any] {
            [
                kSecClass as String: kSecClassGenericPassword, kSecAttrService as String: service,
                kSecAttrAccount as String: String(name.trimmingPrefix(URL.homeDirectory.path)),
            ]
        }
    }
#endif
