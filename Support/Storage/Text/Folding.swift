extension String {
    /// The text after NFC and case folding: the form in which searches match and names sort.
    public var folded: String {
        var text = self
        return text.withUTF8 { bytes in
            guard bytes.allSatisfy({ $0 < 0x80 }) else { return System.folded(self) }
            // `lowercased` would look each letter up in Unicode's tables.
            return String(unsafeUninitializedCapacity: bytes.count) { folded in
                for index in bytes.indices {
                    folded[index] = bytes[index] &- 0x41 < 26 ? bytes[index] | 0x20 : bytes[index]
                }
                return bytes.count
            }
        }
    }

    /// Several texts as one, to search in. They are joined by a capital letter, which no folded query can hold, so a
    /// match never spans two of them. A query is made the same way, from its one text.
    /// Another capital stands in for NUL, at which SQLite would stop reading.
    public static func searchable(_ texts: [String]) -> String {
        var bytes: [UInt8] = []
        bytes.reserveCapacity(texts.reduce(0) { $0 + $1.utf8.count + 1 })
        for text in texts {
            bytes.append(text: text.folded)
            bytes.append(UInt8(ascii: "X"))
        }
        for index in bytes.indices where bytes[index] == 0 { bytes[index] = UInt8(ascii: "Y") }
        return String(decoding: bytes.dropLast(), as: UTF8.self)
    }
}
