// How a user's text is compared with a record's. `String` itself takes an accent for the same however it is encoded.

extension String {
    /// Without spaces around it, and with any run of spaces inside it, of any kind, as one plain space.
    public var evenlySpaced: String {
        var previous = UInt8(ascii: " ")
        let isEven = utf8.allSatisfy { byte in
            defer { previous = byte }
            return (0x21..<0x80).contains(byte) || byte == 0x20 && previous != 0x20
        }
        return isEven && previous != 0x20 ? self : split(whereSeparator: \.isSpace).joined(separator: " ")
    }

    /// The form in which names are compared. The way through capitals makes ß equal to ss.
    package var nameKey: String { evenlySpaced.uppercased().lowercased() }

}

extension StringProtocol {
    /// The text without the spaces and line breaks around it.
    public var trimmed: String {
        // Most texts begin and end with a visible ASCII character, and their bytes show that quickly.
        let isVisible = { (byte: UInt8?) in byte.map { 0x21 <= $0 && $0 < 0x7F } == true }
        if let text = self as? String, isVisible(text.utf8.first), isVisible(text.utf8.last) { return text }
        guard let start = firstIndex(where: { !$0.isSpace }), let end = lastIndex(where: { !$0.isSpace })
        else { return "" }
        return String(self[start...end])
    }
}

extension Character {
    /// As `isWhitespace`, which looks even ASCII up in Unicode's tables.
    public var isSpace: Bool { asciiValue.map { $0 == 0x20 || (9...13).contains($0) } ?? isWhitespace }
}
