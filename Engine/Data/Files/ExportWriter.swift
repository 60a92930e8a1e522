import EngineDomain
import EngineInfrastructure
import StrataDomain
import StrataInfrastructure

/// Encodes records as the bytes of an export file. The caller writes out and empties `bytes` from time to time.
struct ExportWriter {
    var bytes: [UInt8] = []
    private let format: FileFormat
    private let marks: ExportMarks
    private let delimiter: UInt8
    private let columns: [ExportColumn]
    /// For each column, whether it holds text that a spreadsheet might run or rewrite.
    private let needsGuard: [Bool]
    private var isEmpty = true

    init(_ columns: [ExportColumn], format: FileFormat, marks: ExportMarks) {
        self.format = format
        self.marks = marks
        delimiter = UInt8(ascii: format == .tsv ? "\t" : ",")
        self.columns = columns
        needsGuard = columns.map {
            ![.origin, .createdAt, .updatedAt].contains($0) && $0.kind?.isNumber != true && $0.kind != .dateTime
        }
        if format == .excel { bytes = [0xEF, 0xBB, 0xBF] }
        if format != .json, format != .jsonl {
            CSVWriter.append(columns.map(\.name), delimiter: delimiter, to: &bytes)
        }
        if format == .json { bytes += "[".utf8 }
    }

    mutating func append(_ record: AnyRecord) {
        switch format {
        case .csv, .tsv, .excel:
            for index in columns.indices {
                var text = columns[index].text(of: record, marks)
                if needsGuard[index] {
                    text = SpreadsheetCell.guarding(text, forExcel: format == .excel)
                } else if format == .excel, columns[index].kind?.isNumber == true, columns[index].kind != .price {
                    text = SpreadsheetCell.guardingNumber(forExcel: text)
                }
                let end = index == columns.count - 1 ? UInt8(ascii: "\n") : delimiter
                CSVWriter.append(text, endingWith: end, to: &bytes)
            }
        case .json:
            bytes += (isEmpty ? "\n" : ",\n").utf8
            columns.object(for: record, marks).write(to: &bytes)
        case .jsonl:
            columns.object(for: record, marks).write(to: &bytes)
            bytes.append(UInt8(ascii: "\n"))
        }
        isEmpty = false
    }

    mutating func finish() {
        if format == .json { bytes += "\n]\n".utf8 }
    }
}
