import Domain
import EngineDomain

extension RecordTable {
    /// The columns of the collection's view: the keys of a record's JSON, each with the SQL that gives it.
    func viewColumns(_ marks: ExportMarks) -> [(name: String, sql: String)] {
        [("id", "id")] + schema.fields.map { ($0.name, $0.inView) }
            + (schema.hasPicture ? [("image_url", "image_url")] : [])
            + [FieldInfo.createdAt, .updatedAt].map { ($0.name, $0.inView) }
            + [
                ("pending", "pending"), ("version", marks.hasVersions ? "version" : "NULL"),
                ("origin", "'\(marks.origin)'"),
            ]
    }
}

extension FieldInfo {
    fileprivate var inView: String {
        // What stands for a time that the server does not keep, or a value that the copy does not know.
        let missing = isOwnTime ? String(Timestamp.notGiven.microseconds) : "x''"
        let value = "nullif(\(column), \(missing))"
        // A pending row may still hold the local id of a record that has been sent since.
        func current(_ id: String) -> String {
            "coalesce((SELECT id FROM main.local_ids WHERE local_id = \(id)), \(id))"
        }
        return switch kind {
        // With a CAST, a comparison reads '1.10' as a number.
        case .price: "CAST(\(value) / 100.0 AS REAL)"
        case .decimal: "CAST(\(value) / 1000000.0 AS REAL)"
        case .dateTime: "time_text(\(value)) COLLATE instant"
        case .reference: "iif(pending, \(current(value)), \(value))"
        case .tags: "coalesce(tag_list(\(column)), '[]')"
        case .references:
            "(SELECT json_group_array(\(current("one.value"))) FROM json_each(tag_list(\(column))) AS one)"
        case .text where !isRequired: "nullif(\(value), '')"
        case .text, .wholeNumber, .yesOrNo, .date, .choice: value
        }
    }
}
