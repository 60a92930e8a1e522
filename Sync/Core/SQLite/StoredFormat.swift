import StrataStorage

/// The part of the database schema that does not depend on the app's collections. `RecordTable` has the rest.
/// docs/offline.md and docs/engine.md explain each table. Never change a migration that has been released.
enum StoredFormat {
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
            "any number of collections",
            """
            CREATE TABLE copies (
                collection TEXT PRIMARY KEY, fields TEXT, cursor TEXT, complete INTEGER NOT NULL DEFAULT 0, as_of INTEGER,
                must_restart INTEGER NOT NULL DEFAULT 0, last_from_feed TEXT, counts_agreed INTEGER NOT NULL DEFAULT 0,
                indexed_through INTEGER NOT NULL DEFAULT 0);
            INSERT INTO copies (collection, cursor, complete, as_of, counts_agreed)
                SELECT 'items', cursor, complete, as_of, complete FROM copy;
            CREATE TABLE records_items (
                seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL, pending INTEGER NOT NULL, hidden INTEGER NOT NULL,
                version INTEGER NOT NULL, created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL, image_url TEXT,
                search_text TEXT NOT NULL, f_name, sort_name, f_price, f_category, f_description, f_tags,
                UNIQUE (id, pending));
            INSERT INTO records_items SELECT seq, id, pending, hidden, version, created_at, updated_at, image_url,
                search_text, name, sort_name, price, category, description, tags FROM items;
            DROP TABLE items; DROP TABLE search; DROP TABLE copy;

            CREATE TABLE deleted (collection TEXT, id TEXT, PRIMARY KEY (collection, id)) WITHOUT ROWID;
            INSERT INTO deleted SELECT 'items', id FROM deletions;
            DROP TABLE deletions;
            CREATE TABLE rechecks (collection TEXT, id TEXT, unreadable_field TEXT, PRIMARY KEY (collection, id)) WITHOUT ROWID;

            ALTER TABLE local_ids ADD collection TEXT NOT NULL DEFAULT 'items';
            ALTER TABLE outbox ADD collection TEXT NOT NULL DEFAULT 'items';
            ALTER TABLE outbox RENAME item_id TO record_id;
            UPDATE outbox SET write = replace(write, '"cents":', '"price":'), detail = replace(detail, '"cents":', '"price":');
            ALTER TABLE imports RENAME TO jobs;
            ALTER TABLE jobs RENAME digest TO name;
            UPDATE jobs SET name = 'items ' || name;
            """),
        Database.Migration(
            "the last command, and records that were added again",
            """
            ALTER TABLE outbox ADD shape TEXT;
            CREATE TABLE commands (turn INTEGER PRIMARY KEY, first_entry INTEGER NOT NULL, last_entry INTEGER NOT NULL);
            CREATE TABLE sent (
                number INTEGER PRIMARY KEY, collection TEXT NOT NULL, write TEXT NOT NULL, id TEXT NOT NULL, checksum INTEGER);
            CREATE TABLE successors (collection TEXT, id TEXT, new_id TEXT NOT NULL, PRIMARY KEY (collection, id)) WITHOUT ROWID;
            """),
        Database.Migration(
            "held commands, times of creation, and the kinds of fields",
            """
            CREATE TABLE holds (first_entry INTEGER, last_entry INTEGER, PRIMARY KEY (first_entry, last_entry));
            ALTER TABLE commands ADD irreversible TEXT;
            ALTER TABLE commands ADD collection TEXT;
            ALTER TABLE commands ADD correction TEXT;
            ALTER TABLE commands ADD earlier TEXT;
            ALTER TABLE commands ADD rejection TEXT;

            ALTER TABLE local_ids ADD created_at INTEGER;
            ALTER TABLE sent ADD created_at INTEGER;
            UPDATE sent SET created_at = json_extract(write, '$.base.created') WHERE json_extract(write, '$.base.version') > 0;
            ALTER TABLE successors RENAME TO old_successors;
            CREATE TABLE successors (
                collection TEXT, id TEXT, created_at INTEGER, new_id TEXT NOT NULL, new_created_at INTEGER,
                PRIMARY KEY (collection, id, created_at)) WITHOUT ROWID;
            INSERT INTO successors SELECT collection, id, 0, new_id, NULL FROM old_successors;
            DROP TABLE old_successors;

            UPDATE copies SET indexed_through = 0;
            ALTER TABLE copies ADD kinds TEXT;
            ALTER TABLE copies ADD feed_has_gaps INTEGER NOT NULL DEFAULT 0;
            ALTER TABLE copies ADD witnesses TEXT NOT NULL DEFAULT '';
            ALTER TABLE copies ADD restores INTEGER NOT NULL DEFAULT 0;
            ALTER TABLE copies ADD other_fields TEXT NOT NULL DEFAULT '';
            UPDATE copies SET fields = 'name price category description tags', last_from_feed = iif(cursor NOT NULL, '', NULL)
                WHERE fields IS NULL;
            """),
        Database.Migration(
            "opaque versions, and which records the copy had before a write was sent",
            """
            ALTER TABLE outbox ADD last_seq INTEGER;
            ALTER TABLE copies ADD has_format_5_columns INTEGER NOT NULL DEFAULT 0;
            """),
    ]
}
