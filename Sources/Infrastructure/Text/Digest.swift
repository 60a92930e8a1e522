#if canImport(COpenSSL)
    import COpenSSL
#else
    import CryptoKit
#endif

/// Digests and random bytes.
public enum Digest {
    #if canImport(COpenSSL)
        public static func sha256(_ bytes: [UInt8]) -> [UInt8] { digest(bytes, with: EVP_sha256()) }

        /// For the WebSocket handshake only.
        static func sha1(_ bytes: [UInt8]) -> [UInt8] { digest(bytes, with: EVP_sha1()) }

        /// A password hash, with the cost that RFC 7914 suggests for signing in. Nil if there is no memory for it.
        public static func scrypt(_ password: String, salt: [UInt8]) -> [UInt8]? {
            var key = [UInt8](repeating: 0, count: 32)
            let status = EVP_PBE_scrypt(password, password.utf8.count, salt, salt.count, 1 << 14, 8, 1, 0, &key, 32)
            return status == 1 ? key : nil
        }

        private static func digest(_ bytes: [UInt8], with algorithm: OpaquePointer?) -> [UInt8] {
            var digest = [UInt8](repeating: 0, count: Int(EVP_MAX_MD_SIZE))
            var size: UInt32 = 0
            let status = EVP_Digest(bytes, bytes.count, &digest, &size, algorithm, nil)
            precondition(status == 1, "OpenSSL cannot compute a digest")
            return Array(digest[..<Int(size)])
        }
    #else
        public static func sha256(_ bytes: [UInt8]) -> [UInt8] { Array(SHA256.hash(data: bytes)) }
    #endif

    /// A short, stable stand-in for any text, which is safe as a file name.
    public static func name(for text: String) -> String { sha256(Array(text.utf8)).prefix(16).hex }

    /// From the system's cryptographic generator.
    public static func randomBytes(_ count: Int) -> [UInt8] {
        let words = (0...count / 8).map { _ in UInt64.random(in: 0 ... .max) }
        return words.withUnsafeBytes { Array($0.prefix(count)) }
    }
}

extension Sequence<UInt8> {
    public var hex: String { map { ($0 < 16 ? "0" : "") + String($0, radix: 16) }.joined() }
}
