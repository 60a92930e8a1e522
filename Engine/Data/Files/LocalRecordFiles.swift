package import EngineDomain
import EngineInfrastructure
import Foundation
import StrataData
package import StrataDomain
import StrataInfrastructure

/// Reads and writes records in the user's files, or on standard input and output.
package struct LocalRecordFiles: RecordFiles {
    private let marks: ExportMarks

    package init(marks: ExportMarks) { self.marks = marks }

    package func format(of path: String?) throws(AppError) -> FileFormat {
        let ending = path?.split(separator: ".").dropFirst().last?.lowercased() ?? ""
        if ["xlsx", "xlsm", "xls", "ods", "numbers"].contains(ending) { throw .badFile(.file(.spreadsheetFormat)) }
        return FileFormat(rawValue: ending == "ndjson" ? "jsonl" : ending) ?? .csv
    }

    /// Decides whether the file is an earlier export by looking only at its start. An export without records counts as
    /// one too, because overwriting it loses nothing.
    package func existingFile(at path: String, for schema: Schema) -> ExistingFile {
        guard let size = Files.size(of: path), size > 0 else { return .nothing }
        let start = String(decoding: (try? OpenFile(reading: path).readAll(upTo: 1 << 18)) ?? [], as: UTF8.self)
        let lines = start.split(maxSplits: 2, whereSeparator: \.isNewline)
        let names = ExportColumn.all(of: schema).map(\.name)
        let headings = lines.first?.split { !$0.isLetter && !$0.isNumber && $0 != "_" }.map(String.init)
        let object = lines.first { $0 != "[" } ?? ""
        let hasEveryColumn = headings == names || names.allSatisfy { object.firstRange(of: "\"\($0)\":") != nil }
        let isEmpty = start == "[\n]\n" || headings == names && lines.count == 1
        return isEmpty || hasEveryColumn && start.firstRange(of: marks.origin) != nil ? .earlierExport : .other
    }

    package func read(_ path: String?, as schema: Schema, format: FileFormat, options: ImportOptions) throws(AppError)
        -> any ImportFile
    {
        let text = try utf8(of: path, encoding: options.encoding ?? "UTF-8")
        let digest = Digest.sha256(text).hex
        let body = text.dropFirst(text.starts(with: [0xEF, 0xBB, 0xBF]) ? 3 : 0)
        let columns = ColumnFinder(schema, options)
        switch format {
        case .json, .jsonl:
            return JSONImportFile(text: body, isArray: format == .json, columns: columns, digest: digest)
        case .csv, .tsv, .excel:
            return CSVImportFile(text: body, columns: columns, digest: digest)
        }
    }

    package func write(
        _ schema: Schema, to path: String?, format: FileFormat, columns names: [String]?,
        fill: ((AnyRecord) throws(AppError) -> Void) throws(AppError) -> Void
    ) throws(AppError) {
        let all = ExportColumn.all(of: schema)
        let columns = names?.compactMap { name in all.first { $0.name == name } } ?? all
        guard columns.count == names?.count ?? all.count, !columns.isEmpty else {
            throw .invalid("columns", .notOneOf(all.map(\.name)))
        }
        let file = try storing { () throws(StorageError) in
            if let path { try ReplacingFile(at: path) } else { ReplacingFile(standardOutput: "standard output") }
        }
        let isTerminal = path == nil && isatty(STDOUT_FILENO) == 1
        var writer = ExportWriter(columns, format: format, marks: marks)
        func flush() throws(StorageError) {
            try file.write(isTerminal ? Self.withoutControls(writer.bytes) : writer.bytes)
            writer.bytes.removeAll(keepingCapacity: true)
        }
        try fill { record throws(AppError) in
            writer.append(record)
            if writer.bytes.count > 1 << 16 { try storing(flush) }
        }
        writer.finish()
        try storing(flush)
        try storing(file.commit)
    }

    private func utf8(of path: String?, encoding: String) throws(AppError) -> [UInt8] {
        let limit = ImportLimits.fileBytes
        let file = try storing { () throws(StorageError) in
            if let path {
                try OpenFile(reading: path)
            } else {
                OpenFile(duplicating: STDIN_FILENO, named: "standard input")
            }
        }
        guard (file.size ?? 0) <= limit else { throw .badFile(.tooLarge(bytes: limit)) }
        // A pipe has no size and may never end, so limit the read as well.
        let bytes = try storing { () throws(StorageError) in try file.readAll(upTo: limit) }
        guard try storing({ () throws(StorageError) in try file.readAll(upTo: 1) }).isEmpty else {
            throw .badFile(.tooLarge(bytes: limit))
        }
        // The signature of a zip archive (.xlsx and .ods are zip archives), or of an old .xls file.
        if bytes.starts(with: [0x50, 0x4B, 3, 4]) || bytes.starts(with: [0xD0, 0xCF, 0x11, 0xE0]) {
            throw .badFile(.file(.spreadsheetFormat))
        }
        do { return try TextEncoding.utf8(from: bytes, encodedAs: encoding) } catch {
            switch error {
            case .unknownEncoding: throw .invalid("encoding", .file(.unknownEncoding(encoding)))
            case .badBytes(let line): throw .badFile(.file(.notText(encoding: encoding)), row: line)
            }
        }
    }

    /// Replaces control characters for output to a terminal, which would interpret them. CSV has no way to escape them.
    static func withoutControls(_ bytes: [UInt8]) -> [UInt8] {
        String(decoding: bytes, as: UTF8.self).unicodeScalars.flatMap { scalar in
            (scalar != "\n" && scalar != "\t" && scalar.properties.generalCategory == .control ? "\u{FFFD}" : scalar)
                .utf8
        }
    }
}
