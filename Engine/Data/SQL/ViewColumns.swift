import EngineDomain
import EngineInfrastructure
import StrataDomain
import StrataInfrastructure
import StrataSyncSQLite

extension RecordTable {
    /// The columns of the collection's SQL view. They have the same names as the keys in a record's JSON.
    func viewColumns(_ marks: ExportMarks) -> [QueryView.Column] {
        [QueryView.Column("id", sql: "id")] + schema.fields.map(\.inView)
            + (schema.hasPicture ? [QueryView.Column("image_url", sql: "image_url")] : [])
            + [
                FieldInfo.createdAt.inView, FieldInfo.updatedAt.inView, QueryView.Column("pending", sql: "pending"),
                QueryView.Column("version", sql: marks.hasVersions ? "version" : "NULL"),
                QueryView.Column("origin", sql: "CAST(\(marks.origin.asSQLText) AS TEXT)"),
            ]
    }

    func view(_ marks: ExportMarks) -> QueryView {
        QueryView(
            schema.name.plural, columns: viewColumns(marks), from: "main.\(name) WHERE NOT hidden",
            refersToItself: schema.fields.contains { $0.target == schema.name })
    }
}

extension FieldInfo {
    /// `CAST` gives the column a type affinity, so that `item = 42` matches the id '42', and `price = '1.10'` matches
    /// the number.
    fileprivate var inView: QueryView.Column {
        let type = kind.jsonShape == .numeral ? "REAL" : kind == .wholeNumber || kind == .yesOrNo ? "INTEGER" : "TEXT"
        let role: QueryView.Column.Role = kind == .dateTime ? .time : target != nil && !isSet ? .reference : .value
        return QueryView.Column(name, sql: "CAST(\(valueInView) AS \(type))", role: role)
    }

    private var valueInView: String {
        // The stored placeholder for a time that the server does not keep, or for an unknown value. It becomes NULL.
        let missing = isOwnTime ? String(Timestamp.notGiven.microseconds) : "x''"
        let value = "nullif(\(column), \(missing))"
        // A pending row may still hold the local id of a record that has been sent since.
        func current(_ id: String) -> String {
            "coalesce((SELECT id FROM main.local_ids WHERE local_id = \(id)), \(id))"
        }
        return switch kind {
        case .price: "\(value) / 100.0"
        case .decimal: "\(value) / 1000000.0"
        case .dateTime: "time_text(\(value))"
        case .reference: "iif(pending, \(current(value)), \(value))"
        case .tags: "coalesce(tag_list(\(column)), '[]')"
        case .references:
            "(SELECT json_group_array(\(current("one.value"))) FROM json_each(tag_list(\(column))) AS one)"
        case .text where !isRequired: "nullif(\(value), '')"
        case .text, .wholeNumber, .yesOrNo, .date, .choice: value
        }
    }
}
