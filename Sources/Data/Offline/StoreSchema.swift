import Domain
import Infrastructure

/// The stored format. docs/offline.md explains each table.
enum StoreSchema {
    static let migrations = [
        Database.Migration(
            "stored copy and outbox",
            """
            CREATE TABLE items (
                seq INTEGER PRIMARY KEY AUTOINCREMENT,
                id TEXT NOT NULL, pending INTEGER NOT NULL, hidden INTEGER NOT NULL,
                name TEXT NOT NULL, price INTEGER NOT NULL, category TEXT NOT NULL, description TEXT NOT NULL,
                tags BLOB NOT NULL, image_url TEXT, version INTEGER NOT NULL,
                created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL,
                sort_name TEXT NOT NULL, search_text TEXT NOT NULL,
                UNIQUE (id, pending));
            CREATE INDEX items_by_age ON items (created_at, id);
            CREATE TABLE deletions (id TEXT PRIMARY KEY) WITHOUT ROWID;
            CREATE TABLE local_ids (local_id TEXT PRIMARY KEY, id TEXT NOT NULL) WITHOUT ROWID;
            CREATE TABLE copy (cursor TEXT, complete INTEGER NOT NULL, as_of INTEGER, indexed_through INTEGER NOT NULL);
            INSERT INTO copy VALUES (NULL, 0, NULL, 0);

            CREATE VIRTUAL TABLE search USING fts5 (search_text, content = '', tokenize = 'trigram case_sensitive 1');
            CREATE TRIGGER unindex AFTER DELETE ON items WHEN old.seq <= (SELECT indexed_through FROM copy) BEGIN
                INSERT INTO search (search, rowid, search_text) VALUES ('delete', old.seq, old.search_text);
            END;

            CREATE TABLE outbox (
                number INTEGER PRIMARY KEY AUTOINCREMENT,
                item_id TEXT NOT NULL, key TEXT NOT NULL, write TEXT NOT NULL, state TEXT NOT NULL, detail TEXT);
            CREATE INDEX outbox_by_item ON outbox (item_id);
            CREATE TABLE imports (digest TEXT PRIMARY KEY, first_entry INTEGER NOT NULL, last_entry INTEGER NOT NULL);
            """),
        Database.Migration(
            "items to fetch again, and the newest change",
            """
            CREATE TABLE rechecks (id TEXT PRIMARY KEY, unreadable_field TEXT) WITHOUT ROWID;
            CREATE INDEX items_by_change ON items (updated_at);
            """),
    ]
}

/// An item as a row of `items`.
enum ItemRow {
    static let columns =
        "id, pending, name, price, category, description, tags, image_url, version, created_at, updated_at"
    static let insert = """
        INSERT INTO items (\(columns), hidden, sort_name, search_text) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        """
    /// No UTF-8 text holds this byte, so it can fence any tag.
    private static let fence: UInt8 = 0xFF

    static func values(of item: Item, isHidden: Bool) -> [SQLValue] {
        let fields = item.fields
        return [
            .text(item.id.description), .flag(item.isPending), .text(fields.name), .integer(fields.price.cents),
            .text(fields.category), .text(fields.description), .blob(fenced(fields.tags)), .text(item.imageURL),
            .integer(item.version), .integer(item.createdAt.microseconds), .integer(item.updatedAt.microseconds),
            .flag(isHidden), .text(fields.name.folded),
            .text(.searchable([fields.name, fields.description] + fields.tags)),
        ]
    }

    static func item(from row: Rows, in database: Database) throws(StorageError) -> Item {
        guard let price = Price(cents: row.integer(3)) else { throw StorageError(.damaged, path: database.path) }
        let tags = row.blob(6).split(separator: fence, omittingEmptySubsequences: false).dropFirst().dropLast()
        let fields = ItemFields(
            name: row.text(2), price: price, category: row.text(4), description: row.text(5),
            tags: tags.map { String(decoding: $0, as: UTF8.self) })
        return Item(
            id: ItemID(row.text(0)), fields: fields, imageURL: row.optionalText(7), version: row.integer(8),
            createdAt: Timestamp(microseconds: row.integer(9)), updatedAt: Timestamp(microseconds: row.integer(10)),
            isPending: row.integer(1) != 0)
    }

    static func fenced(_ tags: [String]) -> [UInt8] {
        tags.reduce(into: [fence]) { bytes, tag in
            bytes.append(contentsOf: tag.utf8)
            bytes.append(fence)
        }
    }
}
