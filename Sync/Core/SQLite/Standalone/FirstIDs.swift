import StrataStorage
package import StrataSyncCore

// A record's id changes when the server saves its create, and when it is created again after a conflict. An app needs an
// id that never changes, so it is given the record's *first id*. For most records, that is the server's id.

extension StandaloneDatabase {
    /// Only a record that has had another id has a row. If a server uses an id again, the new record takes over that row.
    static let firstIDTables = """
        CREATE TABLE IF NOT EXISTS first_ids (collection TEXT, id TEXT, first_id TEXT NOT NULL, UNIQUE (collection, id));
        CREATE INDEX IF NOT EXISTS first_ids_by_first_id ON first_ids (collection, first_id);
        CREATE INDEX IF NOT EXISTS local_ids_by_id ON local_ids (id);
        \(trigger(on: "local_ids", from: "new.local_id", to: "new.id"))
        \(trigger(on: "successors", from: "new.id", to: "new.new_id"))
        """

    private static func trigger(on table: String, from old: String, to new: String) -> String {
        """
        CREATE TRIGGER IF NOT EXISTS \(table)_keep_first_id AFTER INSERT ON \(table) BEGIN
            DELETE FROM first_ids WHERE collection = new.collection AND id = \(new);
            INSERT INTO first_ids VALUES (new.collection, \(new),
                coalesce((SELECT first_id FROM first_ids WHERE collection = new.collection AND id = \(old)), \(old)));
        END;
        """
    }

    /// The id that a record has now. Any id that is not a first id is returned as it is.
    package func currentID(for firstID: String, in collection: CollectionName) throws -> String {
        let sql = "SELECT id FROM first_ids WHERE collection = ? AND first_id = ? ORDER BY rowid DESC LIMIT 1"
        return try account.read { try $0.row(sql, [.text(collection.plural), .text(firstID)])?.text(0) } ?? firstID
    }

    /// Call this in the transaction that confirms a create. If a pull has already stored the new record, the references to it
    /// will now show another id, so their observers must be told.
    package func willConfirmCreate(of record: AnyRecord) throws {
        let table = try table(of: record.schema)
        guard try account.read({ try table.confirmedRecord(record.id, in: $0) }) != nil else { return }
        for other in account.tables where other.schema.fields.contains(where: { $0.target == record.schema.name }) {
            other.markChanged()
        }
    }

    package func firstID(of id: String, in collection: CollectionName) throws -> String {
        try account.read { try $0.firstID(of: id, in: collection) }
    }
}

extension Database {
    func firstID(of id: String, in collection: CollectionName) throws -> String {
        let sql = "SELECT first_id FROM first_ids WHERE collection = ? AND id = ?"
        return try row(sql, [.text(collection.plural), .text(id)])?.text(0) ?? id
    }

    func hasFirstIDs(in collection: CollectionName) throws -> Bool {
        try row("SELECT 1 FROM first_ids WHERE collection = ?", [.text(collection.plural)]) != nil
    }
}
