import StrataStorage
package import StrataSyncCore

// The values of fields that stay on the device. They are stored apart from the records, so syncing never changes them.

extension StandaloneDatabase {
    static let deviceValueTables = """
        CREATE TABLE IF NOT EXISTS device_values (
            collection TEXT, first_id TEXT, field TEXT, kind TEXT NOT NULL, value,
            PRIMARY KEY (collection, first_id, field)) WITHOUT ROWID;
        """

    /// - Returns: `unknown` if no value of the field's kind has been stored.
    package func deviceValue(of field: FieldInfo, for key: RecordKey) throws -> FieldValue {
        try account.read { try $0.deviceValue(of: field, for: key) }
    }

    /// `key` must have the record's first id.
    package func setDeviceValue(_ value: FieldValue, of field: FieldInfo, for key: RecordKey) throws {
        let table = account.table(named: key.collection.plural)
        try account.write { database in
            try database.run(
                "REPLACE INTO device_values VALUES (?, ?, ?, ?, ?)",
                [.text(key.collection.plural), .text(key.id), .text(field.name), .text(field.kindName), value.asSQL])
            table?.markChanged()
        }
    }

    /// Removes the values of the records that are neither stored nor in the outbox.
    package func removeUnusedDeviceValues(in schema: Schema) throws {
        let table = try table(of: schema)
        let sql = """
            DELETE FROM device_values WHERE collection = ?1 AND first_id NOT IN (
                SELECT coalesce(first_id, kept.id)
                FROM (SELECT id FROM \(table.name) UNION SELECT record_id FROM outbox WHERE collection = ?1) AS kept
                LEFT JOIN first_ids ON collection = ?1 AND first_ids.id = kept.id)
            """
        try account.run(sql, [table.collection])
    }
}

extension Database {
    func deviceValue(of field: FieldInfo, for key: RecordKey) throws -> FieldValue {
        // A value under the field's present name wins over a value under its former name.
        let sql = """
            SELECT value FROM device_values WHERE collection = ? AND first_id = ? AND field IN (?3, ?4) AND kind = ?5
            ORDER BY field != ?3
            """
        let arguments = [key.collection.plural, key.id, field.name, field.formerName, field.kindName]
        return try row(sql, arguments.map(SQLValue.text))?.value(of: field, at: 0) ?? .unknown
    }
}
