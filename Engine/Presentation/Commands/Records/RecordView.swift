import EngineDomain
import StrataDomain
import StrataPresentation
import StrataTerminal

/// One record, with every field.
struct RecordView: View {
    let record: AnyRecord
    /// If set, the JSON includes the version and origin, so it can be edited and imported as safely as an export.
    var marks: ExportMarks?
    private var schema: Schema { record.schema }

    func lines(width: Int?) -> [Text] {
        let others = schema.fields.filter { $0 != schema.titleField }
        let fields = (others.filter { !$0.isLongText } + others.filter(\.isLongText)).map {
            field -> (String, String?) in
            let text = record.fields.shownText(of: field)
            return (
                field.name, text.isEmpty ? nil : record.referenceTitles[field.name].map { "\($0) (\(text))" } ?? text
            )
        }
        let rest: [(String, String?)] = [
            ("picture", record.imageURL.map { _ in "yes" }),
            ("created", record.creation?.displayText), ("updated", record.lastChange?.displayText),
            ("pending", record.isPending ? "it has changes in the outbox" : nil),
        ]
        return Text.wrapping(record.title, to: width, .bold)
            + labelled([("id", record.id)] + fields + rest, width: width)
    }

    var json: JSON { json(only: nil) }

    func json(only keys: [String]?) -> JSON {
        var members = [("id", JSON(record.id))]
        for field in schema.fields where field.kind == .text { members.append((field.name, json(of: field))) }
        for field in schema.fields where field.kind != .text { members.append((field.name, json(of: field))) }
        if schema.hasPicture { members.append(("image_url", JSON(record.imageURL))) }
        members += [
            ("created_at", JSON(record.creation?.rfc3339)), ("updated_at", JSON(record.lastChange?.rfc3339)),
            ("pending", JSON(record.isPending)), ("version", JSON(marks?.version(of: record))),
            ("origin", JSON(marks?.origin)),
        ]
        return JSON(members: keys?.compactMap { key in members.first { $0.0 == key } } ?? members)
    }

    private func json(of field: FieldInfo) -> JSON {
        switch (record.fields[field], field.kind.jsonShape) {
        case (.empty, _), (.unknown, _): .null
        case (.text(let text), _): JSON(text.isEmpty && !field.isRequired ? nil : text)
        case (.list(let list), _): JSON(list.map { JSON($0) })
        case (.number(let number), .integer): JSON(number)
        case (.number(let number), .flag): JSON(number != 0)
        case (.number, _): JSON(record.fields.text(of: field))
        }
    }
}

/// Shows how a write ended. It always says whether the write was saved or queued.
struct WriteView: View {
    let record: AnyRecord?
    let status: WriteStatus
    /// Such as "Added", "Saved" or "Deleted".
    let verb: String
    /// The record before a delete, because a delete leaves `record` nil.
    var deleted: AnyRecord?
    var marks: ExportMarks?
    /// The write, so that an edit can be shown with its old and new values.
    var write: Write?
    var titles = Titles()

    func lines(width: Int?) -> [Text] {
        outcome + (write?.changes(with: titles) ?? []).map { Text("  " + $0).truncated(to: width) }
    }

    private var outcome: [Text] {
        let name = (record ?? deleted).map { " “\($0.title)”" } ?? ""
        let id = record.map { Text("  \($0.id)", .dim) } ?? ""
        switch status {
        case .saved: return [Text(verb, .green) + "\(name)." + id]
        case .queued(let entry, _):
            return [Text("Queued", .yellow) + "\(name) as outbox entry \(entry); it is not on the server yet." + id]
        case .unchanged: return ["Left\(name) as it is."]
        }
    }

    var json: JSON {
        if let record { return RecordView(record: record, marks: marks).json }
        return ["id": JSON(deleted?.id), "deleted": JSON(true), "pending": JSON(status != .saved)]
    }

    var notices: [String] {
        guard case .queued(_, let reason?) = status else { return [] }
        return [UserMessage(reason).text]
    }
}

extension Write {
    /// For an edit, each field as `price: 10.00 → 11.00`.
    func changes(with titles: Titles) -> [String] {
        isCreate
            ? []
            : writtenFields.map {
                change(of: $0.name, from: titles.text(of: $0, in: base.fields), to: titles.text(of: $0, in: mine))
            }
    }
}
