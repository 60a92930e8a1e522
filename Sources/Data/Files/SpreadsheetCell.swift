/// Keeps a cell text in a spreadsheet, by the apostrophe that spreadsheets use for that themselves.
enum SpreadsheetCell {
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
        case let first? where first > "9" && !"eEtTfF".unicodeScalars.contains(first): return false
        default: return wouldBeRewritten(text)
        }
    }

    /// A spreadsheet saves `007` as 7, `1/2` as a date and `true` as TRUE. A plain whole number survives.
    private static func wouldBeRewritten(_ text: Substring.UTF8View) -> Bool {
        let isDigit = { (byte: UInt8) in (0x30...0x39).contains(byte) }
        if text.allSatisfy(isDigit) { return text.count > 16 || text.count > 1 && text.first == 0x30 }
        if text.allSatisfy({ isDigit($0) || ".,:/-+%$() eE".utf8.contains($0) }) {
            return text.contains(where: isDigit)
        }
        return text.count <= 5 && ["true", "false"].contains(String(decoding: text, as: UTF8.self).lowercased())
    }
}
