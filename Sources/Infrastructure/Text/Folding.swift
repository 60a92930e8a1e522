import Foundation

extension String {
    /// The text after NFC and case folding: the form in which searches match and names sort.
    public var folded: String {
        guard utf8.contains(where: { $0 >= 0x80 }) else {
            return String(decoding: utf8.map { (0x41...0x5A).contains($0) ? $0 + 0x20 : $0 }, as: UTF8.self)
        }
        return precomposedStringWithCanonicalMapping.folding(options: .caseInsensitive, locale: nil)
            .precomposedStringWithCanonicalMapping
    }

    /// Several texts as one, to search in. They are joined by a capital letter, which no folded query can hold, so a
    /// match never spans two of them. It also stands in for NUL, at which SQLite's tokenizer would stop.
    public static func searchable(_ texts: [String]) -> String {
        String(decoding: texts.map(\.folded).joined(separator: "X").utf8.map { $0 == 0 ? 0x58 : $0 }, as: UTF8.self)
    }
}
