import Foundation

#if canImport(CUnistring)
    import CUnistring
#endif

extension String {
    /// The text after NFC and case folding: the form in which searches match and names sort.
    ///
    /// libcurl loads libunistring already, where Foundation would add ICU's 44 MB to the binary.
    public var folded: String {
        guard utf8.contains(where: { $0 >= 0x80 }) else { return lowercased() }
        #if canImport(CUnistring)
            var length = 0
            let bytes = u8_casefold_to_nfc(self, utf8.count, &length)
            defer { free(bytes) }
            return String(decoding: UnsafeBufferPointer(start: bytes, count: length), as: UTF8.self)
        #else
            return folding(options: .caseInsensitive, locale: nil).precomposedStringWithCanonicalMapping
        #endif
    }

    /// Several texts as one, to search in. They are joined by a capital letter, which no folded query can hold, so a
    /// match never spans two of them. A query is made the same way, from its one text.
    /// Another capital stands in for NUL, at which SQLite would stop reading.
    public static func searchable(_ texts: [String]) -> String {
        String(decoding: texts.map(\.folded).joined(separator: "X").utf8.map { $0 == 0 ? 0x59 : $0 }, as: UTF8.self)
    }
}
