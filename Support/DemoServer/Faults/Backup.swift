import StrataInfrastructure

// Implements `fault backup` and `fault restore`. Accounts and tokens are not included, so a restore signs nobody out.
extension Database {
    private static let backedUp = ["records", "pictures", "replies"]

    func makeBackup() throws {
        for table in Self.backedUp {
            try execute("DROP TABLE IF EXISTS backup_\(table); CREATE TABLE backup_\(table) AS SELECT * FROM \(table)")
        }
    }

    /// The change counter is not restored. The feed therefore still accepts a client's cursor, and does not report the
    /// changes that the restore undid.
    func restoreBackup() throws {
        guard try row("SELECT 1 FROM sqlite_master WHERE name = 'backup_records'") != nil else {
            throw Problem(field: "kind", code: "order", "There is no backup. Set the fault backup first.")
        }
        for table in Self.backedUp {
            try execute("DELETE FROM \(table); INSERT INTO \(table) SELECT * FROM backup_\(table)")
        }
    }
}
