import Domain
import Foundation

/// A JSON array of objects, or one object a line. Objects are decoded one by one, since decoding a whole file takes
/// several times its size in memory.
struct JSONImportFile: ImportFile {
    let text: ArraySlice<UInt8>
    let isArray: Bool
    let digest: String

    func forEachRow(_ body: (ImportRow) throws(AppError) -> Void) throws(AppError) -> [String] {
        let objects = isArray ? try elements() : text.split(separator: 0x0A, omittingEmptySubsequences: false)
        guard objects.count(where: { !$0.isBlank }) <= Limits.importedRows else { throw .tooManyRows }
        var ignored: Set<String> = []
        for (index, object) in objects.enumerated() where isArray || !object.isBlank {
            var row = ImportRow(number: index + 1)
            let members = try? JSONDecoder().decode([String: Cell].self, from: Data(object))
            if members == nil { row.faults.append(FieldError(.file, .notJSON, row: row.number)) }
            var seen: Set<Column> = []
            for (key, cell) in members ?? [:] {
                guard let column = Column(heading: key) else {
                    ignored.insert(key)
                    continue
                }
                if !seen.insert(column).inserted {
                    row.faults.append(FieldError(column.field, .repeatedColumn, row: row.number))
                } else if let text = cell.text, column == .tags || !cell.isList {
                    row.set(column, to: text)
                } else {
                    row.faults.append(FieldError(column.field, .notPlainValue, row: row.number))
                }
            }
            try body(row)
        }
        return ignored.sorted()
    }

    /// Cuts the array at its own commas. Whether each piece is JSON is for the decoder to say.
    private func elements() throws(AppError) -> [ArraySlice<UInt8>] {
        guard let open = text.firstIndex(where: { $0 > 0x20 }), text[open] == UInt8(ascii: "["),
            let close = text.lastIndex(where: { $0 > 0x20 }), text[close] == UInt8(ascii: "]")
        else { throw .badFile(.notAJSONArray) }
        var pieces: [ArraySlice<UInt8>] = []
        var (start, depth, isInString, isEscaped) = (open + 1, 0, false, false)
        for index in start..<close {
            switch (Unicode.Scalar(text[index]), isInString) {
            case _ where isEscaped: isEscaped = false
            case ("\\", true): isEscaped = true
            case ("\"", _): isInString.toggle()
            case ("{", false), ("[", false): depth += 1
            case ("}", false), ("]", false): depth -= 1
            case (",", false) where depth == 0:
                pieces.append(text[start..<index])
                start = index + 1
            default: break
            }
        }
        return text[start..<close].isBlank ? pieces : pieces + [text[start..<close]]
    }

    /// A value as the text that a spreadsheet's cell would hold; nil if it has no such text.
    private struct Cell: Decodable {
        var text: String?
        var isList = false

        init(from decoder: any Decoder) throws {
            let value = try decoder.singleValueContainer()
            text =
                value.decodeNil()
                ? "" : (try? value.decode(String.self)) ?? (try? value.decode(Decimal.self))?.description
            guard text == nil, let tags = try? value.decode([String].self) else { return }
            (text, isList) = (TagList.text(of: tags), true)
        }
    }
}

extension ArraySlice<UInt8> {
    fileprivate var isBlank: Bool { allSatisfy { $0 <= 0x20 } }
}
