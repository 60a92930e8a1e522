#if os(Linux)
    import Domain
    import Infrastructure

    /// Turns items into the bytes of a file. Its owner empties `bytes` as it goes.
    struct ExportWriter {
        var bytes: [UInt8] = []
        private let format: FileFormat
        private let marks: ExportMarks
        private let delimiter: UInt8
        private let columns = Column.allCases
        private var isEmpty = true

        init(format: FileFormat, marks: ExportMarks) {
            self.format = format
            self.marks = marks
            delimiter = UInt8(ascii: format == .tsv ? "\t" : ",")
            if format == .csv || format == .tsv {
                CSVWriter.append(columns.map(\.rawValue), delimiter: delimiter, to: &bytes)
            }
            if format == .json { bytes += "[".utf8 }
        }

        mutating func append(_ item: Item) {
            switch format {
            case .csv, .tsv: CSVWriter.append(columns.map { cell($0, of: item) }, delimiter: delimiter, to: &bytes)
            case .json: bytes += ((isEmpty ? "\n" : ",\n") + object(item)).utf8
            case .jsonl: bytes += (object(item) + "\n").utf8
            }
            isEmpty = false
        }

        mutating func finish() {
            if format == .json { bytes += "\n]\n".utf8 }
        }

        private func cell(_ column: Column, of item: Item) -> String {
            let text = text(column, of: item) ?? ""
            switch column {
            case .price, .origin, .createdAt, .updatedAt: return text
            default: return SpreadsheetCell.guarding(text)
            }
        }

        private func object(_ item: Item) -> String {
            let members = columns.map { column in
                let value: JSONValue =
                    switch column {
                    case .tags: .strings(item.fields.tags)
                    case .version: .integer(marks.version(of: item))
                    default: .string(text(column, of: item))
                    }
                return "\"\(column.rawValue)\":\(value.text)"
            }
            return "{" + members.joined(separator: ",") + "}"
        }

        private func text(_ column: Column, of item: Item) -> String? {
            switch column {
            case .id: item.id.description
            case .name: item.fields.name
            case .price: item.fields[.price]
            case .category: item.fields.category
            case .description: item.fields.description.isEmpty ? nil : item.fields.description
            case .tags: item.fields[.tags]
            case .version: String(marks.version(of: item))
            case .origin: marks.origin
            case .imageURL: item.imageURL
            case .createdAt: item.createdAt.rfc3339
            case .updatedAt: item.updatedAt.rfc3339
            }
        }
    }
#endif
