#if os(Linux)
    import CCurl
    import CUnistring
    import COpenSSL
    import Foundation

    /// What differs between systems, as Linux has it. Apple.swift has the same members.
    enum Platform {
        static func folders(for app: String, environment: [String: String]) -> Folders {
            func folder(_ variable: String, _ fallback: String) -> String {
                // The XDG specification says to ignore a relative path.
                let base = environment[variable].flatMap { $0.hasPrefix("/") ? $0 : nil }
                return (base ?? (environment["HOME"] ?? URL.homeDirectory.path) + "/" + fallback) + "/"
                    + app.lowercased()
            }
            return Folders(
                config: folder("XDG_CONFIG_HOME", ".config"), data: folder("XDG_DATA_HOME", ".local/share"),
                state: folder("XDG_STATE_HOME", ".local/state"), cache: folder("XDG_CACHE_HOME", ".cache"))
        }

        static func keyring(for app: String, environment: [String: String], patience: Duration) -> (any Keyring)? {
            SecretTool(app: app, environment: environment, patience: patience)
        }

        /// Returns when a file's bytes are on the disk, with 0, or else with -1.
        static func flush(_ descriptor: Int32) -> Int32 { fsync(descriptor) }

        /// Whether a commit is on the disk when the system's SQLite returns from it.
        static let sqliteFlushesCommits = true

        /// A file with no name, which goes with the process however that ends. Nil where there are no such files.
        static func unnamedFile(in folder: String) -> OpenFile? {
            let temporaryFile = 0o20000000 | O_DIRECTORY  // O_TMPFILE, which Swift does not import
            return Files.exists("/proc/self/fd") ? try? OpenFile(folder, flags: O_WRONLY | temporaryFile) : nil
        }

        static func name(_ file: OpenFile, as path: String) -> Bool {
            linkat(AT_FDCWD, "/proc/self/fd/\(file.descriptor)", AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0
        }

        /// libcurl loads libunistring already, where Foundation would add ICU's 44 MB to the binary.
        static func folded(_ text: String) -> String {
            var length = 0
            let bytes = u8_casefold_to_nfc(text, text.utf8.count, &length)
            defer { free(bytes) }
            return String(decoding: UnsafeBufferPointer(start: bytes, count: length), as: UTF8.self)
        }

        /// A percent-encoded host name as the name system spells it. Foundation does this only when ICU is linked.
        static func asciiHost(_ host: String) -> String? {
            guard let text = curl_ascii_host("http://" + host) else { return nil }
            defer { curl_free(text) }
            return String(cString: text)
        }

        /// Reads a date in an HTTP header.
        static func httpDate(_ text: String) -> Date? {
            guard case let seconds = curl_getdate(text, nil), seconds >= 0 else { return nil }
            return Date(timeIntervalSince1970: TimeInterval(seconds))
        }

        static func sha256(_ bytes: [UInt8]) -> [UInt8] { digest(bytes, with: EVP_sha256()) }
        static func sha1(_ bytes: [UInt8]) -> [UInt8] { digest(bytes, with: EVP_sha1()) }

        private static func digest(_ bytes: [UInt8], with algorithm: OpaquePointer?) -> [UInt8] {
            var digest = [UInt8](repeating: 0, count: Int(EVP_MAX_MD_SIZE))
            var size: UInt32 = 0
            let status = EVP_Digest(bytes, bytes.count, &digest, &size, algorithm, nil)
            precondition(status == 1, "OpenSSL cannot compute a digest")
            return Array(digest[..<Int(size)])
        }
    }
#endif
