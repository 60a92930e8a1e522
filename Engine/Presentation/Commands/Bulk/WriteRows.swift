import Domain
import EngineDomain
import Presentation
import Terminal

/// Planned writes, a row each, with enough of each record to check that it is the one that was meant.
struct WriteRows {
    let writes: [Write]
    let titles: Titles

    /// What is written comes first, since a narrow terminal cuts a row's end off.
    var rows: [Text] {
        writes.map { write in
            let namesakes = writes.prefix(20).filter { $0.base.title == write.base.title }.map(\.base.fields)
            let schema = write.base.schema
            let others = schema.tableFields.filter {
                $0 != schema.titleField && !(write.isEdit && write.writtenFields.contains($0))
            }
            let telling = others.filter { field in namesakes.contains { $0[field] != write.base.fields[field] } }
            let values = (telling + others.filter { !telling.contains($0) }).map {
                titles.text(of: $0, in: write.base.fields)
            }
            let id = write.isCreate ? "" : Text(" " + write.base.id, .dim)
            return Text("\(write.operation) “\(write.base.title)”") + id
                + Text(write.changes(with: titles).map { " · " + $0 }.joined())
                + Text(values.filter { !$0.isEmpty }.map { " · " + $0 }.joined(), .dim)
        }
    }
}

extension PlannedWrites {
    /// On a terminal, a screenful. Elsewhere, the whole sample if it is a dry run.
    func lines(isDryRun: Bool, titles: Titles, width: Int?) -> [Text] {
        let isShort = width != nil || !isDryRun
        let rows = WriteRows(writes: sample, titles: titles).rows
        return rows.map { ("  " + $0).truncated(to: width) }.screenful(if: isShort, of: count)
    }
}
