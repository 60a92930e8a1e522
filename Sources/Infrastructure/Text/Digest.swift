/// Hash functions and secure random bytes.
public enum Digest {
    public static func sha256(_ bytes: [UInt8]) -> [UInt8] { Platform.sha256(bytes) }
    /// Use SHA-1 only where a protocol requires it. It is too weak for anything else.
    package static func sha1(_ bytes: [UInt8]) -> [UInt8] { Platform.sha1(bytes) }

    /// Returns a short, stable hash of `text` that is safe to use as a file name.
    public static func name(for text: String) -> String { sha256(Array(text.utf8)).prefix(16).hex }

    /// The bytes come from the system's cryptographically secure random number generator.
    public static func randomBytes(_ count: Int) -> [UInt8] {
        let words = (0...count / 8).map { _ in UInt64.random(in: 0 ... .max) }
        return words.withUnsafeBytes { Array($0.prefix(count)) }
    }
}

extension Sequence<UInt8> {
    /// The bytes in hexadecimal: two lower-case digits for each byte, with no separator.
    public var hex: String {
        var digits: [UInt8] = []
        for byte in self {
            for half in [byte >> 4, byte & 15] { digits.append(half + (half < 10 ? 0x30 : 0x57)) }
        }
        return String(decoding: digits, as: UTF8.self)
    }
}
