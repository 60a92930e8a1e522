#if os(Linux)
    import Domain
    import Infrastructure

    /// CSV as spreadsheets and people save it. The header is the early row that names the most columns, under the
    /// delimiter that makes it do so; whatever stands above it is a title.
    struct CSVImportFile: ImportFile {
        private static let rowsSearchedForHeader = 50
        let text: ArraySlice<UInt8>
        let digest: String

        private struct Header {
            let delimiter: UInt8
            let row: Int
            let headings: [String]
            let columns: [Column?]

            var score: Int { columns.count { $0 != nil } }
        }

        func forEachRow(_ body: (ImportRow) throws(AppError) -> Void) throws(AppError) -> [String] {
            let header = try findHeader()
            try refuseTooManyRows(below: header)
            let reader = CSVReader(text, delimiter: header.delimiter, fieldLimit: Limits.importedFieldBytes)
            let hasCRLF = text.firstIndex(of: 0x0A).map { text[..<$0].last == 0x0D } == true
            var number = 0
            while let cells = try next(from: reader, row: number + 1) {
                number += 1
                guard number > header.row, !cells.areBlank else { continue }
                var row = ImportRow(number: number)
                for (index, cell) in cells.enumerated() {
                    if index < header.columns.count, let column = header.columns[index] {
                        // Whatever gave the file its CRLFs gave them to the line breaks inside cells too.
                        let text = hasCRLF && cell.utf8.contains(0x0D) ? cell.replacing("\r\n", with: "\n") : cell
                        row.set(column, to: SpreadsheetCell.unguarding(text))
                    } else if index >= header.columns.count, !cell.trimmed.isEmpty, row.faults.isEmpty {
                        row.faults.append(FieldError(.file, .strayCells, row: number))
                    }
                }
                try body(row)
            }
            return header.headings.enumerated().filter { header.columns[$0.offset] == nil }
                .map { $1.trimmed.isEmpty ? "column \($0 + 1)" : $1.trimmed }
        }

        /// Counting comes first, since it is ten times quicker than checking. With few line breaks there is no need.
        private func refuseTooManyRows(below header: Header) throws(AppError) {
            guard text.count(where: { $0 == 0x0A || $0 == 0x0D }) > Limits.importedRows else { return }
            let reader = CSVReader(text, delimiter: header.delimiter, fieldLimit: Limits.importedFieldBytes)
            var (number, count) = (0, 0)
            while let cells = try next(from: reader, row: number + 1) {
                number += 1
                if number > header.row, !cells.areBlank { count += 1 }
                guard count <= Limits.importedRows else { throw .tooManyRows }
            }
        }

        private func findHeader() throws(AppError) -> Header {
            var best: Header?
            for delimiter in ",;\t|".utf8 {
                let reader = CSVReader(text, delimiter: delimiter, fieldLimit: Limits.importedFieldBytes)
                for row in 1...Self.rowsSearchedForHeader {
                    // Under the wrong delimiter, quotes look broken.
                    guard var cells = try? reader.next() else { break }
                    while cells.last?.trimmed.isEmpty == true { cells.removeLast() }
                    let header = Header(
                        delimiter: delimiter, row: row, headings: cells, columns: cells.map(Column.init(heading:)))
                    guard header.score >= 2 else { continue }
                    if header.score > best?.score ?? 0 { best = header }
                    break
                }
            }
            guard let best else { throw .badFile(.noHeader) }
            var seen: Set<Column> = []
            for case let column? in best.columns where !seen.insert(column).inserted {
                throw .invalidInput([FieldError(column.field, .repeatedColumn, row: best.row)])
            }
            return best
        }

        private func next(from reader: CSVReader, row: Int) throws(AppError) -> [String]? {
            do { return try reader.next() } catch {
                throw .badFile(
                    error == .brokenQuotes ? .brokenQuotes : .cellTooLarge(bytes: Limits.importedFieldBytes), row: row)
            }
        }
    }
    extension [String] {
        fileprivate var areBlank: Bool { allSatisfy { $0.allSatisfy(\.isWhitespace) } }
    }
#endif
