/// Stops a spreadsheet from running or rewriting a cell's text. "Guarding" a cell adds a leading apostrophe, which is
/// how spreadsheets mark a cell as text.
enum SpreadsheetCell {
    private static let digitsInExcel = 11
    private static let truthValues = ["true", "false"].map { Array($0.utf8) }
    private static let partsOfNumbers = """
        e t am pm jan feb mar apr may jun jul aug sep sept oct nov dec \
        january february march april june july august september october november december
        """.utf8.split(separator: 0x20).map(Array.init)

    /// `forExcel` also guards numbers of more than 11 digits: Excel shows them as 4.00638E+12, and saves what it shows.
    static func guarding(_ text: String, forExcel: Bool = false) -> String {
        let hasApostrophe = text.utf8.first == UInt8(ascii: "'")
        return needsGuard(text, digitsKept: forExcel || hasApostrophe ? digitsInExcel : 15) ? "'" + text : text
    }

    /// Guards only text that a spreadsheet would run as a formula. A plain negative number is not a formula.
    static func guardingFormula(_ text: String) -> String {
        guard let first = text.utf8.first(where: { $0 != 0x20 }), "=+-@\t\r\n".utf8.contains(first) else { return text }
        let isNumber = first == UInt8(ascii: "-") && text.dropFirst().allSatisfy { $0.isNumber || $0 == "." }
        return isNumber ? text : "'" + text
    }

    static func guardingNumber(forExcel text: String) -> String {
        text.trimmingPrefix("-").utf8.count > digitsInExcel ? "'" + text : text
    }

    static func unguarding(_ cell: String) -> String {
        guard cell.utf8.first == UInt8(ascii: "'"), needsGuard(cell, digitsKept: digitsInExcel) else { return cell }
        return String(decoding: cell.utf8.dropFirst(), as: UTF8.self)
    }

    /// Ignores leading apostrophes, so that `guarding` and `unguarding` always reverse each other. The bytes are read
    /// in place for speed, because an export calls this for every cell.
    private static func needsGuard(_ cell: String, digitsKept: Int) -> Bool {
        var cell = cell
        return cell.withUTF8 { bytes in
            let text = bytes.drop { $0 == UInt8(ascii: "'") || $0 == UInt8(ascii: " ") }
            switch text.first.map({ Unicode.Scalar($0) }) {
            case "=", "+", "-", "@", "\t", "\r", "\n": return true
            case nil: return false
            default: return wouldBeRewritten(text, digitsKept: digitsKept)
            }
        }
    }

    /// A spreadsheet saves `007` as 7, `1/2` and `Jan 5` as dates, and `true` as TRUE. A plain whole number survives.
    private static func wouldBeRewritten(_ text: Slice<UnsafeBufferPointer<UInt8>>, digitsKept: Int) -> Bool {
        let isDigit = { (byte: UInt8) in byte &- 0x30 < 10 }
        let isLetter = { (byte: UInt8) in (byte | 0x20) &- 0x61 < 26 }
        if text.allSatisfy(isDigit) { return text.count > digitsKept || text.count > 1 && text.first == 0x30 }
        let hasDigit = text.contains(where: isDigit)
        var rest = text
        while let start = rest.firstIndex(where: isLetter) {
            let word = rest[start...].prefix(while: isLetter)
            let isKnown = (hasDigit ? partsOfNumbers : truthValues).contains { known in
                known.count == word.count && word.elementsEqual(known) { $0 | 0x20 == $1 }
            }
            guard isKnown else { return false }
            rest = rest[word.endIndex...]
        }
        let hasWord = rest.startIndex > text.startIndex
        return (hasDigit || hasWord) && String(decoding: text, as: UTF8.self).allSatisfy { $0.isASCII || !$0.isLetter }
    }
}
