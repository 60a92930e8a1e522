import StrataInfrastructure

/// One of the views that a `GuardedQuery` may read.
package struct QueryView {
    package struct Column {
        package enum Role { case value, time, reference }

        package let name: String
        let sql: String
        let role: Role

        package init(_ name: String, sql: String, role: Role = .value) {
            self.name = name
            self.sql = sql
            self.role = role
        }
    }

    let name: String
    let columns: [Column]
    let refersToItself: Bool
    private let source: String
    /// The public view selects from an inner view with this random name, which no query can guess. SQLite tells the
    /// authorizer the name of the view that reads a table, and a WITH clause could impersonate a view whose name is
    /// known.
    let innerName = "v" + Digest.randomBytes(12).hex

    /// - Parameter source: The SQL that follows `FROM`.
    package init(_ name: String, columns: [Column], from source: String, refersToItself: Bool) {
        self.name = name
        self.columns = columns
        self.source = source
        self.refersToItself = refersToItself
    }

    var definition: String {
        let outer = columns.map {
            $0.name.asSQLName + ($0.role == .time ? " COLLATE instant" : "") + " AS " + $0.name.asSQLName
        }
        return """
            CREATE TEMP VIEW \(innerName) AS \(select(columns.map(\.sql)));
            CREATE TEMP VIEW \(name.asSQLName) AS SELECT \(outer.joined(separator: ", ")) FROM \(innerName)
            """
    }

    /// Returns SQL that replaces the inner view with a temporary table of the columns in `read`. A reference in a view
    /// is an expression, which SQLite cannot index for a join. On a table, SQLite builds the index that it needs.
    func copying(_ read: [Column]) -> String {
        let values = columns.map { column in read.contains { $0.name == column.name } ? column.sql : "NULL" }
        return "DROP VIEW \(innerName); CREATE TEMP TABLE \(innerName) AS \(select(values))"
    }

    private func select(_ values: [String]) -> String {
        "SELECT \(zip(values, columns).map { $0 + " AS " + $1.name.asSQLName }.joined(separator: ", ")) FROM \(source)"
    }
}
