import EngineDomain
import StrataDomain
import StrataPresentation
import StrataTerminal

/// One change, as `feed` and `watch` print it.
struct ChangeView: View {
    let change: Change
    let collection: CollectionName
    /// The title of a deleted record, if it is known.
    var formerTitle: String?
    /// The fields that have changed, or empty if they are not known.
    var fields: [FieldInfo] = []

    func lines(width: Int?) -> [Text] {
        let which = fields.isEmpty ? "" : " (\(fields.map(\.name).joined(separator: ", ")))"
        let what = change.record.map { $0.summary + which } ?? formerTitle
        return [(change.verb + " " + Text(what.map { $0 + "  " } ?? "") + Text(change.id, .dim)).truncated(to: width)]
    }

    var json: JSON {
        [
            "type": JSON(change.record == nil ? "delete" : "upsert"), "id": JSON(change.id),
            "item": change.record.map { RecordView(record: $0).json } ?? .null, "collection": JSON(collection.plural),
        ]
    }
}

extension AnyRecord {
    /// The fields that summarize a record on one line: its title, and a price or else a choice.
    var summaryFields: [FieldInfo] {
        [schema.titleField, schema.fields.first { $0.kind == .price } ?? schema.fields.first { $0.choices != nil }]
            .compactMap { $0 }
    }

    var summary: String { summaryFields.map(fields.text).joined(separator: " · ") }
}

struct FeedView: View {
    let collection: CollectionName
    let page: Page<Change>
    let mode: Shell.Mode

    func lines(width: Int?) -> [Text] {
        let cursor = page.next.cursor.map { "--after \($0)" } ?? "feed"
        let footer =
            page.hasMore ? "\(mode == .oneShot ? cursor : "next") for more" : "Up to date · \(cursor) for later changes"
        return page.elements.flatMap { ChangeView(change: $0, collection: collection).lines(width: width) } + [
            Text(footer, .dim)
        ]
    }

    var json: JSON {
        [
            "changes": JSON(page.elements.map { ChangeView(change: $0, collection: collection).json }),
            "next_cursor": JSON(page.next.cursor),
            "has_more": JSON(page.hasMore),
        ]
    }

    var notices: [String] { page.unreadableNotice }
}

struct SyncView: View {
    let report: SyncReport

    func lines(width: Int?) -> [Text] {
        let rest =
            report.left == 0
            ? "" : " \(report.left.counting("write")) \(report.left == 1 ? "is" : "are") still in the outbox."
        return ["Sent \(report.sent.counting("write")), received \(report.received.counting("change")).\(rest)"]
    }

    var json: JSON {
        [
            "sent": JSON(report.sent), "received": JSON(report.received), "left": JSON(report.left),
            "unreadable": JSON(report.unreadable.map { JSON($0.id) }),
        ]
    }

    var notices: [String] {
        report.unreadable.isEmpty ? [] : [report.unreadable.sentence + " The next sync tries again."]
    }
}

extension Change {
    fileprivate var verb: Text {
        guard let record else { return Text("deleted", .red) }
        // Some servers give a new record slightly different creation and update times.
        return record.lastChange != nil && record.updatedAt - record.createdAt < .milliseconds(1)
            ? Text("added  ", .green) : Text("changed", .yellow)
    }
}
