import EngineDomain
import Foundation
import StrataDomain

/// Reads a JSON array of objects (alone, or inside another object), or JSON Lines with one object on each line. Objects
/// are decoded one by one, because decoding a whole file needs several times its size in memory.
struct JSONImportFile: ImportFile {
    let text: ArraySlice<UInt8>
    let isArray: Bool
    let columns: ColumnFinder
    let digest: String

    func forEachRow(_ body: (ImportRow) throws(AppError) -> Void) throws(AppError) -> ImportColumns {
        var ignored: Set<String> = []
        var known: Set<String> = []
        var found: [String: ExportColumn?] = [:]
        for (number, object) in isArray ? try elements() : try lines() {
            guard object.count <= ImportLimits.objectBytes else {
                throw .badFile(.tooLarge(bytes: ImportLimits.objectBytes), row: number)
            }
            var row = ImportRow(number: number)
            let members = try? JSONDecoder().decode([String: Cell].self, from: Data(object))
            if members == nil { row.errors.append(FieldError("file", .file(.notJSON), row: row.number)) }
            var seen: Set<String> = []
            for (key, cell) in members ?? [:] {
                if found[key] == nil { found[key] = .some(columns.column(headed: key, among: (members ?? [:]).keys)) }
                guard case let column?? = found[key] else {
                    ignored.insert(key)
                    continue
                }
                known.insert(column.name)
                if !seen.insert(column.name).inserted {
                    row.errors.append(FieldError(column.name, .file(.repeatedColumn), row: row.number))
                } else if let text = cell.text, column.kind?.storage == .list || !cell.isList,
                    column.kind == .yesOrNo || !cell.isFlag
                {
                    // The point in a JSON number is always a decimal point. Append zeros, so that `1.299` cannot be
                    // mistaken for a number with a thousands separator.
                    row.set(
                        column,
                        to: column.kind?.isNumber == true && cell.isNumber
                            && text.contains("." as Character)
                            ? text + "000" : text)
                } else {
                    row.errors.append(FieldError(column.name, .file(.notPlainValue), row: row.number))
                }
            }
            try body(row)
        }
        return ImportColumns(known: known, ignored: ignored.sorted())
    }

    func samples() throws(AppError) -> [(heading: String, value: String)] {
        var values: [String: String] = [:]
        for (_, object) in (isArray ? try elements() : try lines()).prefix(1_000)
        where object.count <= ImportLimits.objectBytes {
            let members = try? JSONDecoder().decode([String: Cell].self, from: Data(object))
            values.merge((members ?? [:]).mapValues { $0.text ?? "" }) { old, new in old.isEmpty ? new : old }
        }
        return values.sorted(by: <).map { ($0, $1) }
    }

    private typealias Piece = (number: Int, text: ArraySlice<UInt8>)

    private func lines() throws(AppError) -> [Piece] {
        var pieces: [Piece] = []
        var rest = text
        var number = 0
        while !rest.isEmpty {
            let line = rest.prefix { $0 != 0x0A }
            rest = rest.dropFirst(line.count + 1)
            number += 1
            if !line.isBlank { pieces.append((number, line)) }
            guard pieces.count <= ImportLimits.rows else { throw .tooManyRows }
        }
        return pieces
    }

    private func elements() throws(AppError) -> [Piece] {
        guard let members = try pieces(of: text, between: "{", "}") else {
            guard let elements = try pieces(of: text, between: "[", "]") else { throw .badFile(.file(.notAJSONArray)) }
            return elements
        }
        var lists: [[Piece]] = []
        for member in members {
            // Skip the JSON key, which may contain a colon. The key ends at the second unescaped quote.
            var isEscaped = false
            let afterKey = member.text.drop { $0 <= 0x20 }.dropFirst().drop { byte in
                defer { isEscaped = byte == UInt8(ascii: "\\") && !isEscaped }
                return isEscaped || byte != UInt8(ascii: "\"")
            }
            let value = afterKey.drop { $0 != UInt8(ascii: ":") }.dropFirst()
            if let list = try pieces(of: value, between: "[", "]") { lists.append(list) }
        }
        let ofRecords = lists.filter { $0.first?.text.first { $0 > 0x20 } == UInt8(ascii: "{") }
        if ofRecords.isEmpty, lists.map(\.count) == [0] { return [] }
        guard ofRecords.count == 1 else { throw .badFile(.file(.notAJSONArray)) }
        return ofRecords[0]
    }

    /// Splits an array or an object at its top-level commas. The pieces are not validated; the decoder does that later.
    /// Returns nil if the text is not enclosed in the given brackets.
    private func pieces(of text: ArraySlice<UInt8>, between opening: Unicode.Scalar, _ closing: Unicode.Scalar)
        throws(AppError) -> [Piece]?
    {
        guard let open = text.firstIndex(where: { $0 > 0x20 }), text[open] == UInt8(ascii: opening),
            let close = text.lastIndex(where: { $0 > 0x20 }), text[close] == UInt8(ascii: closing)
        else { return nil }
        var pieces: [Piece] = []
        var start = open + 1
        var depth = 0
        var isInString = false
        var isEscaped = false
        for index in start..<close {
            switch (Unicode.Scalar(text[index]), isInString) {
            case _ where isEscaped: isEscaped = false
            case ("\\", true): isEscaped = true
            case ("\"", _): isInString.toggle()
            case ("{", false), ("[", false): depth += 1
            case ("}", false), ("]", false):
                depth -= 1
                // The first bracket has closed before the end of the text, as it does in JSON Lines.
                if depth < 0 { return nil }
            case (",", false) where depth == 0:
                pieces.append((pieces.count + 1, text[start..<index]))
                guard pieces.count <= ImportLimits.rows else { throw .tooManyRows }
                start = index + 1
            default: break
            }
        }
        if !text[start..<close].isBlank { pieces.append((pieces.count + 1, text[start..<close])) }
        guard pieces.count <= ImportLimits.rows else { throw .tooManyRows }
        return pieces
    }

    /// A JSON value, converted to the text of a spreadsheet cell. `text` is nil for a value with no such form, such as
    /// an object.
    private struct Cell: Decodable {
        var text: String?
        var isList = false
        var isFlag = false
        var isNumber = false

        init(from decoder: any Decoder) throws {
            let value = try decoder.singleValueContainer()
            if value.decodeNil() {
                text = ""
            } else if let string = try? value.decode(String.self) {
                text = string
            } else if let flag = try? value.decode(Bool.self) {
                text = String(flag)
                isFlag = true
            } else if let number = try? value.decode(Decimal.self) {
                text = number.description
                isNumber = true
            } else if let tags = try? value.decode([String].self) {
                text = TagList.text(of: tags)
                isList = true
            }
        }
    }
}

extension ArraySlice<UInt8> {
    fileprivate var isBlank: Bool { allSatisfy { $0 <= 0x20 } }
}
