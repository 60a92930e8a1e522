/// Keeps a cell text in a spreadsheet, by the apostrophe that spreadsheets use for that themselves.
enum SpreadsheetCell {
    private static let months = [
        "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
        "december",
    ]

    static func guarding(_ text: String) -> String { needsGuard(text.utf8[...]) ? "'" + text : text }

    static func unguarding(_ cell: String) -> String {
        guard cell.utf8.first == UInt8(ascii: "'"), needsGuard(cell.utf8.dropFirst()) else { return cell }
        return String(decoding: cell.utf8.dropFirst(), as: UTF8.self)
    }

    /// Apostrophes that are there already do not count, so that guarding and unguarding always undo each other.
    private static func needsGuard(_ cell: Substring.UTF8View) -> Bool {
        let text = cell.drop { $0 == UInt8(ascii: "'") || $0 == UInt8(ascii: " ") }
        switch text.first.map({ Unicode.Scalar($0) }) {
        case "=", "+", "-", "@", "\t", "\r", "\n": return true
        case nil: return false
        default: return wouldBeRewritten(text)
        }
    }

    /// A spreadsheet saves `007` as 7, `1/2` and `Jan 5` as dates, and `true` as TRUE. A plain whole number survives.
    private static func wouldBeRewritten(_ text: Substring.UTF8View) -> Bool {
        let isDigit = { (byte: UInt8) in byte &- 0x30 < 10 }
        let isLetter = { (byte: UInt8) in (byte | 0x20) &- 0x61 < 26 }
        if text.allSatisfy(isDigit) { return text.count > 15 || text.count > 1 && text.first == 0x30 }
        guard text.contains(where: isDigit) else {
            return text.count <= 5 && ["true", "false"].contains(Substring(text).lowercased())
        }
        var rest = text
        while let start = rest.firstIndex(where: isLetter) {
            let letters = rest[start...].prefix(while: isLetter)
            let word = Substring(letters).lowercased()
            guard
                ["e", "t", "am", "pm"].contains(word)
                    || word.utf8.count >= 3 && months.contains(where: { $0.utf8.starts(with: word.utf8) })
            else { return false }
            rest = rest[letters.endIndex...]
        }
        return Substring(text).allSatisfy { $0.isASCII || !$0.isLetter }
    }
}
