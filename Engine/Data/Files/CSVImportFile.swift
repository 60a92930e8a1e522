import EngineDomain
import EngineInfrastructure
import StrataDomain
import StrataInfrastructure

/// Reads CSV as spreadsheets and people save it. The header and the delimiter are detected together: each delimiter is
/// tried on the first rows, and the one whose header names the most known columns wins. Rows above the header are
/// treated as a title and ignored.
struct CSVImportFile: ImportFile {
    private static let rowsSearchedForHeader = 50
    private static let delimiters = ",;\t|".utf8
    let text: ArraySlice<UInt8>
    let columns: ColumnFinder
    let digest: String

    private struct Header {
        let delimiter: UInt8
        let row: Int
        let headings: [String]
        let columns: [ExportColumn?]
        /// The number of cells in the header row, including the empty cells at its end that `headings` leaves out.
        let width: Int

        var score: Int { columns.count { $0 != nil } }
    }

    func forEachRow(_ body: (ImportRow) throws(AppError) -> Void) throws(AppError) -> ImportColumns {
        let header = try findHeader()
        try refuseTooManyRows(below: header)
        let reader = CSVReader(text, delimiter: header.delimiter, fieldLimit: ImportLimits.cellBytes)
        let hasCRLF = text.firstIndex(of: 0x0A).map { text[..<$0].last == 0x0D } == true
        var number = 0
        var line = 0
        while let cells = try next(from: reader, row: number + 1) {
            number += 1
            let lines = line + 1...line + 1 + cells.reduce(0) { $0 + $1.lineBreaks }
            line = lines.upperBound
            guard number > header.row, !cells.areBlank else { continue }
            var row = ImportRow(number: number)
            row.lines = lines.count > 1 ? lines : nil
            for (index, cell) in cells.enumerated() {
                if index < header.columns.count, let column = header.columns[index] {
                    // A program that converted the file's line endings to CRLF also converted the line breaks inside
                    // cells.
                    let text = hasCRLF && cell.utf8.contains(0x0D) ? cell.replacing("\r\n", with: "\n") : cell
                    row.set(column, to: SpreadsheetCell.unguarding(text))
                }
            }
            if row.lines != nil, row.origin == nil, hasRowsInOneCell(cells, below: header) {
                throw .badFile(.file(.joinedLines(lines)), row: number)
            }
            // With commas, an extra empty cell is an error, because a price with a comma may have been split in two.
            let mayEndInSeparator = header.delimiter != UInt8(ascii: ",")
            if cells.count > header.width && !mayEndInSeparator || !cells.dropFirst(header.columns.count).areBlank {
                row.errors.append(FieldError("file", .file(.strayCells), row: number))
            } else if let price = splitPrice(in: cells, below: header) {
                row.errors.append(FieldError(price.name, .file(.splitPrice), row: number))
            }
            try body(row)
        }
        let ignored = header.headings.enumerated().filter { header.columns[$0.offset] == nil }
            .map { $1.trimmed.isEmpty ? "column \($0 + 1)" : $1.trimmed }
        return ImportColumns(known: Set(header.columns.compactMap { $0?.name }), ignored: ignored)
    }

    func samples() -> [(heading: String, value: String)] {
        let header = try? findHeader()
        let readings = (header.map { [$0.delimiter] } ?? Array(Self.delimiters)).map(firstRows)
        // With the right delimiter, most rows have the same number of cells. With a wrong one, few rows are split at
        // all.
        func rowsOfEqualWidth(_ rows: [[String]]) -> (count: Int, width: Int) {
            let counts = Dictionary(rows.filter { $0.count > 1 }.map { ($0.count, 1) }, uniquingKeysWith: +)
            return counts.map { ($1, $0) }.max(by: <) ?? (0, 0)
        }
        guard let all = readings.max(by: { rowsOfEqualWidth($0) < rowsOfEqualWidth($1) }) else { return [] }
        // If no heading is known, the header is the first row that has too many filled cells to be a title.
        let filled = all.map { $0.count { !$0.trimmed.isEmpty } }
        let fullest = filled.max() ?? 0
        let rows = all.dropFirst(header.map { $0.row - 1 } ?? filled.firstIndex { $0 * 2 > fullest } ?? 0)
        return (rows.first ?? []).enumerated().filter { !$1.trimmed.isEmpty }.map { index, heading in
            (
                heading.trimmed,
                rows.dropFirst().compactMap { $0.dropFirst(index).first?.trimmed }.first { !$0.isEmpty } ?? ""
            )
        }
    }

    private func firstRows(splitAt delimiter: UInt8) -> [[String]] {
        let reader = CSVReader(text, delimiter: delimiter, fieldLimit: ImportLimits.cellBytes)
        var rows: [[String]] = []
        while rows.count < 2 * Self.rowsSearchedForHeader, let cells = try? reader.next() { rows.append(cells) }
        return rows
    }

    /// Detects two stray quotes, which turn all the rows between them into one valid cell. Only long text and lists may
    /// really contain line breaks.
    private func hasRowsInOneCell(_ cells: [String], below header: Header) -> Bool {
        zip(cells, header.columns).contains { cell, column in
            guard case .field(let field) = column, !field.isLongText, field.kind.storage != .list else { return false }
            return cell.trimmed.lineBreaks > 0 && cell.utf8.contains(header.delimiter)
        }
    }

    /// Detects a price such as an unquoted `1,299.00`, which the comma splits into two cells. Counting cells is not
    /// enough: if the row also leaves out its last cell, it has as many cells as the header.
    private func splitPrice(in cells: [String], below header: Header) -> ExportColumn? {
        guard header.delimiter == UInt8(ascii: ","),
            let index = header.columns.firstIndex(where: { $0?.kind == .price }),
            index + 1 < min(cells.count, header.columns.count), let next = header.columns[index + 1],
            next.kind != .price,
            cells[index + 1].utf8.count < 10, cells[index + 1].utf8.contains(UInt8(ascii: "."))
        else { return nil }
        func shape(_ cell: String) -> String { String(cell.trimmed.map { $0.isNumber ? "9" : $0 }) }
        let isSplit =
            shape(cells[index + 1]) == "999.99"
            && ["9", "99", "999"].contains(shape(cells[index]).filter { !$0.isCurrencySymbol })
        return isSplit ? header.columns[index] : nil
    }

    /// Counts the rows before any is validated, because counting is ten times faster. A file with few line breaks
    /// cannot have too many rows, so it is not parsed here.
    private func refuseTooManyRows(below header: Header) throws(AppError) {
        guard text.count(where: { $0 == 0x0A || $0 == 0x0D }) > ImportLimits.rows else { return }
        let reader = CSVReader(text, delimiter: header.delimiter, fieldLimit: ImportLimits.cellBytes)
        var number = 0
        var count = 0
        while let cells = try next(from: reader, row: number + 1) {
            number += 1
            if number > header.row, !cells.areBlank { count += 1 }
            guard count <= ImportLimits.rows else { throw .tooManyRows }
        }
    }

    private func findHeader() throws(AppError) -> Header {
        var best: Header?
        var overLimit: AppError?
        for delimiter in Self.delimiters {
            let reader = CSVReader(text, delimiter: delimiter, fieldLimit: ImportLimits.cellBytes)
            for row in 1...Self.rowsSearchedForHeader {
                var cells: [String]
                do { cells = try next(from: reader, row: row) ?? [] } catch {
                    // Ignore broken quotes here: with the wrong delimiter, valid quotes look broken.
                    if error != .badFile(.file(.brokenQuotes), row: row) { overLimit = overLimit ?? error }
                    break
                }
                let width = cells.count
                while cells.last?.trimmed.isEmpty == true { cells.removeLast() }
                let header = Header(
                    delimiter: delimiter, row: row, headings: cells,
                    columns: cells.map { columns.column(headed: $0, among: cells) },
                    width: width)
                guard
                    header.score >= columns.fewestInHeader
                        || header.columns.count == 1 && header.score == 1 && row == 1
                else {
                    continue
                }
                if header.score > best?.score ?? 0 { best = header }
                break
            }
        }
        guard let best else { throw overLimit ?? .badFile(.file(.noHeader)) }
        var seen: Set<String> = []
        for case let column? in best.columns where !seen.insert(column.name).inserted {
            throw .invalidInput([FieldError(column.name, .file(.repeatedColumn), row: best.row)])
        }
        return best
    }

    private func next(from reader: CSVReader, row: Int) throws(AppError) -> [String]? {
        do { return try reader.next() } catch {
            switch error {
            case .brokenQuotes: throw .badFile(.file(.brokenQuotes), row: row)
            case .fieldTooLarge: throw .badFile(.file(.cellTooLarge(bytes: ImportLimits.cellBytes)), row: row)
            case .tooManyFields: throw .badFile(.file(.tooManyCells(maximum: CSVFailure.mostFields)), row: row)
            case .notBuiltIn: throw .engine(.notBuiltIn("Reading CSV"))
            }
        }
    }
}
extension String {
    fileprivate var lineBreaks: Int { utf8.count { $0 == 0x0A } }
}

extension Collection<String> {
    fileprivate var areBlank: Bool { allSatisfy { $0.allSatisfy(\.isSpace) } }
}
