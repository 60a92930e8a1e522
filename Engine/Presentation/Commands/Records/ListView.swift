import EngineDomain
import StrataDomain
import StrataPresentation
import StrataTerminal

/// One page of a collection, as a table.
struct ListView: View {
    let schema: Schema
    let query: RecordQuery
    let number: Int
    var page: Page<AnyRecord>
    let isStale: Bool
    let mode: Shell.Mode
    var marks: ExportMarks?
    /// The columns that the user chose, or nil for the default columns.
    var chosen: [ListColumn]?

    func lines(width: Int?) -> [Text] {
        let end = footer(for: Set(page.elements.compactMap(\.unsentMark)))
        guard !page.elements.isEmpty else { return [Text(end, .dim)] }
        let columns = columns
        var table = Table(columns: columns.map(\.layout), rows: page.elements.map(columns.cells))
        if mode != .oneShot { table.prependRowNumbers() }
        return table.lines(width: width) + Text.wrapping(end, to: width, .dim)
    }

    var columns: [ListColumn] { chosen ?? (mode.isForPerson ? [] : [.id]) + schema.tableFields.map(ListColumn.field) }

    func footer(for marks: Set<UnsentMark>) -> String {
        let total = page.totalCount ?? page.elements.count
        guard total > 0 else { return "No \(schema.name.plural)." }
        var parts = [
            pageFooter(
                number: number, size: query.pageSize, total: total, pages: page.totalPages ?? 1, hasMore: page.hasMore,
                mode: mode)
        ]
        if marks.contains(.queued) { parts.append("* not sent yet") }
        if marks.contains(.unknown) { parts.append("? may have been saved") }
        return parts.joined(separator: " · ")
    }

    var json: JSON { JSON(members: [(schema.name.plural, JSON(page.elements.map(json)))] + counts) }

    func json(of record: AnyRecord) -> JSON { RecordView(record: record, marks: marks).json(only: chosen?.map(\.name)) }

    var counts: [(String, JSON)] {
        [
            ("page", JSON(number)), ("total_pages", JSON(page.totalPages)), ("total_count", JSON(page.totalCount)),
            ("stale", JSON(isStale)), ("unreadable", JSON(page.unreadable.count)),
        ]
    }

    var notices: [String] {
        let hints = query.filters.compactMap { filter -> String? in
            guard page.totalCount == 0, let choices = filter.field.choices, filter.isSimple,
                !choices.contains(filter.value.text ?? "")
            else {
                return nil
            }
            return "The \(filter.field.name) is usually one of: \(choices.joined(separator: ", "))."
        }
        return page.unreadableNotice + hints
    }
}

extension [ListColumn] {
    func cells(of record: AnyRecord) -> [Text] {
        var cells = map { $0.cell(of: record) }
        let marked = firstIndex { $0 != .id } ?? 0
        if let mark = record.unsentMark, !cells.isEmpty {
            cells[marked] = Text(mark.rawValue + " ", .yellow) + cells[marked]
        }
        return cells
    }
}

extension Page {
    var unreadableNotice: [String] { unreadable.isEmpty ? [] : [unreadable.sentence] }
}

extension Schema {
    var tableFields: [FieldInfo] { fields.filter { !$0.isLongText } }
}

extension FieldInfo {
    var column: Table.Column {
        let narrowest: Int? = kind == .tags ? 8 : choices != nil ? 11 : kind == .text || target != nil ? 20 : nil
        return Table.Column(heading: name.uppercased(), narrowest: narrowest, isRightAligned: kind.isNumber)
    }
}

/// The mark in front of a row that includes an unsent write.
enum UnsentMark: String {
    case queued = "*"
    case unknown = "?"
}

extension AnyRecord {
    var unsentMark: UnsentMark? { mayBeSaved ? .unknown : isPending ? .queued : nil }
    /// A reference is shown as the title of the record that it refers to, if that title is known.
    func cell(_ field: FieldInfo) -> Text {
        Text(referenceTitles[field.name] ?? fields.shownText(of: field), field.kind == .tags ? .dim : .plain)
    }
}
