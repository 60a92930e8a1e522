import Domain
import Foundation
import Infrastructure

extension UserFiles {
    /// An export begins with its header or, as JSON, with an object that has an origin.
    func existingFile(at path: String) -> ExistingFile {
        guard Files.size(of: path) ?? 0 > 0 else { return .nothing }
        let start = String(decoding: (try? OpenFile(reading: path).readAll(upTo: 1 << 16)) ?? [], as: UTF8.self)
        let lines = start.split(maxSplits: 2, whereSeparator: \.isNewline)
        let headings = lines.first?.split { !$0.isLetter && $0 != "_" }.map(String.init)
        if headings == Column.allCases.map(\.rawValue) || start == "[\n]\n" { return .earlierExport }
        let object = lines.first { $0 != "[" } ?? ""
        return object.hasPrefix(#"{"id":"#) && object.firstRange(of: #","origin":"s"#) != nil ? .earlierExport : .other
    }
}

#if os(Linux)
    /// Catalogues in the user's files, or on the standard streams.
    struct UserFiles: CatalogueFiles {
        func read(_ path: String?, format: FileFormat, encoding: String?) throws(AppError) -> any ImportFile {
            let text = try utf8(of: path, encoding: encoding ?? "UTF-8")
            let digest = Digest.sha256(text).hex
            let body = text.dropFirst(text.starts(with: [0xEF, 0xBB, 0xBF]) ? 3 : 0)
            switch format {
            case .csv, .tsv: return CSVImportFile(text: body, digest: digest)
            case .json: return JSONImportFile(text: body, isArray: true, digest: digest)
            case .jsonl: return JSONImportFile(text: body, isArray: false, digest: digest)
            }
        }

        func write(
            to path: String?, format: FileFormat, marks: ExportMarks,
            fill: ((Item) throws(AppError) -> Void) throws(AppError) -> Void
        ) throws(AppError) {
            let file = try storing { () throws(StorageError) in
                if let path { try ReplacingFile(at: path) } else { ReplacingFile(standardOutput: "standard output") }
            }
            let isTerminal = path == nil && isatty(STDOUT_FILENO) == 1
            var writer = ExportWriter(format: format, marks: marks)
            func flush() throws(StorageError) {
                try file.write(isTerminal ? Self.withoutControls(writer.bytes) : writer.bytes)
                writer.bytes.removeAll(keepingCapacity: true)
            }
            try fill { item throws(AppError) in
                writer.append(item)
                if writer.bytes.count > 1 << 16 { try storing(flush) }
            }
            writer.finish()
            try storing(flush)
            try storing(file.commit)
        }

        private func utf8(of path: String?, encoding: String) throws(AppError) -> [UInt8] {
            let limit = Limits.importedFileBytes
            let file = try storing { () throws(StorageError) in
                if let path {
                    try OpenFile(reading: path)
                } else {
                    OpenFile(duplicating: STDIN_FILENO, named: "standard input")
                }
            }
            guard file.size ?? 0 <= limit else { throw .badFile(.tooLarge(bytes: limit)) }
            // A pipe has no size, and may have no end.
            let bytes = try storing { () throws(StorageError) in try file.readAll(upTo: limit) }
            guard try storing({ () throws(StorageError) in try file.readAll(upTo: 1) }).isEmpty else {
                throw .badFile(.tooLarge(bytes: limit))
            }
            // A zip archive, as .xlsx and .ods are, or an old .xls.
            if bytes.starts(with: [0x50, 0x4B, 3, 4]) || bytes.starts(with: [0xD0, 0xCF, 0x11, 0xE0]) {
                throw .badFile(.spreadsheetFormat)
            }
            do { return try TextEncoding.utf8(from: bytes, encodedAs: encoding) } catch {
                switch error {
                case .unknownEncoding: throw .invalid(Field("encoding"), .unknownEncoding(encoding))
                case .badBytes(let line):
                    throw .invalidInput([FieldError(.file, .notText(encoding: encoding), row: line)])
                }
            }
        }

        /// CSV has no way to escape a control character, and a terminal would obey it.
        private static func withoutControls(_ bytes: [UInt8]) -> [UInt8] {
            String(decoding: bytes, as: UTF8.self).unicodeScalars.flatMap { scalar in
                (scalar != "\n" && scalar != "\t" && scalar.properties.generalCategory == .control
                    ? "\u{FFFD}" : scalar).utf8
            }
        }
    }
#else
    struct UserFiles: CatalogueFiles {
        func read(_ path: String?, format: FileFormat, encoding: String?) throws(AppError) -> any ImportFile {
            throw .unsupported(.files)
        }

        func write(
            to path: String?, format: FileFormat, marks: ExportMarks,
            fill: ((Item) throws(AppError) -> Void) throws(AppError) -> Void
        ) throws(AppError) { throw .unsupported(.files) }
    }
#endif
