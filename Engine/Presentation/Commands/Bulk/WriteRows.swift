import EngineDomain
import StrataDomain
import StrataPresentation
import StrataTerminal

/// Shows planned writes, one in each row, with enough of each record for the user to check that it is the right one.
struct WriteRows {
    let writes: [Write]
    let titles: Titles

    /// A narrow terminal truncates each row from its end, so the id is cut first, and then the other fields. The title
    /// is shortened only to keep a new value fully visible.
    func rows(width: Int?) -> [Text] {
        writes.map { write in
            let start = Text("  \(write.operation) “")
            let id = write.isCreate ? "" : Text(" · " + write.base.id, .dim)
            let changes = Text(write.changes(with: titles).map { " · " + $0 }.joined())
            // The 3 is for the title's closing quote, and for the " …" where the row is cut.
            let room = width.map { max(12, $0 - start.width - 3 - changes.width) }
            let others = Text(otherValues(of: write).map { " · " + $0 }.joined(), .dim)
            return (start + Text(write.base.title).truncated(to: room) + "”" + changes + others + id).truncated(
                to: width)
        }
    }

    /// The record's other values. The values that distinguish it from records with the same title on the first screen
    /// come first.
    private func otherValues(of write: Write) -> [String] {
        let namesakes = writes.prefix([Text].mostOnAScreen + 1).map(\.base).filter { $0.title == write.base.title }
        let schema = write.base.schema
        let others = schema.tableFields.filter {
            $0 != schema.titleField && !(write.isEdit && write.writtenFields.contains($0))
        }
        let telling = others.filter { field in namesakes.contains { $0.fields[field] != write.base.fields[field] } }
        return (telling + others.filter { !telling.contains($0) }).map { titles.text(of: $0, in: write.base.fields) }
            .filter { !$0.isEmpty }
    }
}

extension PlannedWrites {
    /// Returns one screenful of rows, or the whole sample for a dry run whose output is not a terminal.
    func lines(isDryRun: Bool, titles: Titles, width: Int?) -> [Text] {
        let isShort = width != nil || !isDryRun
        let rows = WriteRows(writes: sample, titles: titles).rows(width: width)
        return rows.screenful(isShort ? [Text].mostOnAScreen : rows.count, of: count)
    }
}
