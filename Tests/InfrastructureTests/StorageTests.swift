import Foundation
import Testing

@testable import StrataInfrastructure
@testable import StrataStorage
@testable import StrataTestSupport

struct StorageTests {
    let folder = TemporaryFolder()
    let steps = [
        Database.Migration("one", "CREATE TABLE t (a); INSERT INTO t VALUES (1)"),
        Database.Migration("two", "ALTER TABLE t ADD b DEFAULT 2"),
    ]
    var path: String { folder.path + "/db" }

    @Test func migrationsRunOnceAndKeepTheData() throws {
        _ = try Database(path: path, migrations: [steps[0]])
        for _ in 1...2 {
            #expect(try Database(path: path, migrations: steps).row("SELECT sum(a + b) FROM t")?.integer(0) == 3)
        }
    }

    @Test(arguments: [StorageError.Reason.newerVersion, .damaged])
    func aDatabaseThatCannotBeUsedIsLeftUntouched(reason: StorageError.Reason) throws {
        if reason == .damaged {
            try folder.write("db", String(repeating: "junk", count: 2_000))
        } else {
            _ = try Database(path: path, migrations: steps)
        }
        let before = try Data(contentsOf: URL(filePath: path))
        #expect(
            #expect(throws: StorageError.self) { try Database(path: path, migrations: [steps[0]]) }?.reason == reason)
        #expect(try Data(contentsOf: URL(filePath: path)) == before)
    }

    @Test(arguments: [("PRAGMA max_page_count = 3", StorageError.Reason.full), ("PRAGMA query_only = 1", .readOnly)])
    func aWriteThatCannotBeMadeNamesTheCause(setting: String, reason: StorageError.Reason) throws {
        let database = try Database(path: path, migrations: steps)
        try database.execute(setting)
        #expect(
            #expect(throws: StorageError.self) { try database.run("INSERT INTO t VALUES (zeroblob(99999), 0)") }?.reason
                == reason)
    }

    @Test func aFileIsReplacedOnlyWhenTheNewOneIsComplete() throws {
        let path = try folder.write("file", "old")
        try ReplacingFile(at: path).write(Data("half".utf8))
        #expect(try (folder.read("file"), folder.entries) == ("old", ["file"]))
    }

    @Test func theLogStaysWithinTwoFilesAndOneLineAnEntry() throws {
        let log = LogFile(path: folder.path + "/log", limit: 1_000)
        for number in 1...200 { log.append("entry\n\(number)") }
        #expect(folder.entries == ["log", "log.1"])
        #expect(try folder.read("log.1").utf8.count < 1_100)
        #expect(try folder.read("log").hasSuffix("Z entry 200\n"))
    }

    @Test(arguments: [
        ("STRASSE", "Straße"), ("CAFE\u{301}", "café"), ("ΟΔΟΣ", "οδος"), ("\u{1112}\u{1161}\u{11AB}", "한"),
    ])
    func foldingMakesEqualWhatASearchShouldFind(left: String, right: String) {
        #expect(Array(left.folded.utf8) == Array(right.folded.utf8))
    }

    @Test func whereSQLiteDoesNotFlushACommitItsLogIsFlushed() throws {
        let folder = TemporaryFolder()
        let database = try Database(path: folder.path + "/db", migrations: [.init("table", "CREATE TABLE t (a)")])
        database.flushesLog = true
        func insert() throws {
            _ = try database.transaction { () throws(StorageError) in try database.run("INSERT INTO t VALUES (1)") }
        }
        try insert()

        // SQLite itself goes on writing to a log that has lost its name, so only the flush can notice.
        try Files.remove(folder.path + "/db-wal")
        #expect(#expect(throws: StorageError.self, performing: insert)?.path == folder.path + "/db-wal")
    }
}
