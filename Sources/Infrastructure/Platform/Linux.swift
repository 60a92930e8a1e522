#if os(Linux)
    import StrataCCurl
    import StrataCOpenSSL
    import Foundation

    /// The Linux implementation of everything that differs between operating systems. Apple.swift has the same members.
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

        /// Converts a percent-encoded international host name to the ASCII form (Punycode) that DNS uses. Foundation
        /// does this only when ICU, its large Unicode library, is linked.
        static func asciiHost(_ host: String) -> String? {
            guard let text = curl_ascii_host("http://" + host) else { return nil }
            defer { curl_free(text) }
            return String(cString: text)
        }

        /// Parses the date format of HTTP headers.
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
