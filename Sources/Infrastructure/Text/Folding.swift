extension String {
    /// The text after NFC and case folding: the form in which searches match and names sort.
    public var folded: String { utf8.contains { $0 >= 0x80 } ? Platform.folded(self) : lowercased() }

    /// Several texts as one, to search in. They are joined by a capital letter, which no folded query can hold, so a
    /// match never spans two of them. A query is made the same way, from its one text.
    /// Another capital stands in for NUL, at which SQLite would stop reading.
    public static func searchable(_ texts: [String]) -> String {
        String(decoding: texts.map(\.folded).joined(separator: "X").utf8.map { $0 == 0 ? 0x59 : $0 }, as: UTF8.self)
    }
}
