import Foundation
import StrataStorage
package import StrataSyncCore

extension StandaloneDatabase: ListingLog {
    static let listingTables = """
        CREATE TABLE IF NOT EXISTS listed_pages (collection TEXT NOT NULL, ids BLOB NOT NULL, next TEXT NOT NULL);
        CREATE TABLE IF NOT EXISTS listings (collection TEXT PRIMARY KEY, finished_at INTEGER);
        """

    package func unfinishedListing(of collection: CollectionName) throws -> (cursor: String, ids: Set<String>)? {
        let sql = "SELECT ids, next FROM listed_pages WHERE collection = ? ORDER BY rowid"
        let pages = try account.read { database in
            try database.query(sql, [.text(collection.plural)]).map {
                (ids: RecordTable.tags(fencedIn: $0.bytes(0)).ids, next: $0.text(1))
            }
        }
        return pages.last.map { ($0.next, Set(pages.flatMap(\.ids))) }
    }

    package func addPage(_ ids: [String], next cursor: String, to collection: CollectionName) throws {
        try account.run(
            "INSERT INTO listed_pages VALUES (?, ?, ?)",
            [.text(collection.plural), .blob(RecordTable.fenced(ids)), .text(cursor)])
    }

    package func forgetPages(of collection: CollectionName) throws {
        try account.run("DELETE FROM listed_pages WHERE collection = ?", [.text(collection.plural)])
    }

    package func lastListing(of collection: CollectionName) throws -> Timestamp? {
        let sql = "SELECT finished_at FROM listings WHERE collection = ?"
        return try account.read { try $0.row(sql, [.text(collection.plural)])?.timestamp(0) }
    }

    package func setLastListing(_ time: Timestamp?, of collection: CollectionName) throws {
        guard try lastListing(of: collection) != time else { return }
        try account.run(
            "REPLACE INTO listings VALUES (?, ?)", [.text(collection.plural), .integer(time?.microseconds)])
    }
}
