import Foundation
import Testing

@testable import StrataInfrastructure
@testable import StrataTestSupport

/// A home that a released version wrote, and its server. Tests/Engine/Fixtures has the script that made each.
struct ReleasedHome {
    let server: Served
    let machine: Machine

    init(format: Int) async throws {
        server = try await Served { home in
            try await Child([
                "tar", "-xzf", Self.archive(format: format), "-C", home.path, "--strip-components=1", "server",
            ]).end()
        }
        machine = try await Self.machine(format: format, signedInTo: server.url)
    }

    static func archive(format: Int) -> String { Project.root + "/Tests/Engine/Fixtures/format-\(format).tar.gz" }

    static func machine(format: Int, signedInTo url: String) async throws -> Machine {
        let (machine, archive) = (Machine(), archive(format: format))
        // The server is on another port now, and its folders are named after its URL.
        let folder = Digest.name(for: url)
        let script = """
            cd $STRATA_HOME && tar -xzf \(archive) --exclude server && mv home/* . && mv data/servers/* data/servers/\(folder) &&
            if [ -d cache ]; then mv cache/pictures/* cache/pictures/\(folder); fi
            """
        try #require(try await machine.shell(script).status == 0)
        let named = try machine.home.read("config/servers.json")
        try machine.home.write("config/servers.json", named.replacing(/http:[^"]*/, with: url))
        return machine
    }
}

/// What version 0.1.0 stored opens whole.
struct StoredFormatTests {
    let server: Served
    let machine: Machine

    init() async throws {
        let home = try await ReleasedHome(format: 1)
        (server, machine) = (home.server, home.machine)
    }

    @Test func everythingIsThereOffline() async throws {
        let queued = { (count: Int) in Array(repeating: "queued", count: count) }
        #expect(
            try await machine.outboxStates() == ["rejected", "conflict", "unknown"] + queued(11) + ["unknown"]
                + queued(4))
        #expect(try await machine.succeed("outbox --offline").contains("base “Clashing”, mine “Mine”, theirs “Theirs”"))
        #expect(try await machine.json("status --offline")["complete"] as? Bool == true)
        #expect(try await machine.json("whoami --offline")["name"] as? String == "Me")
        #expect(try await machine.json("items show $(cat $STRATA_HOME/sent-id) --offline")["name"] as? String == "Sent")
        #expect(try await machine.names("items list --all --offline").count == 19)

        let item = try #require(try await (machine.json("search 한글 --offline")["items"] as? [[String: Any]])?.first)
        #expect(
            ["price", "category", "description"].map { item[$0] as? String } == ["1234.50", "books", "Two\nlines, 한글"])
        #expect(item["tags"] as? [String] == ["a,b", "c"])
        try await machine.succeed("image save \(item["id"] ?? "") $STRATA_HOME/picture --offline")
        #expect(try machine.home.read("picture") == "GIF89a fixture")
    }

    @Test func aKillDuringTheMigrationLosesNothing() async throws {
        let path = machine.home.path + "/" + (try machine.database)
        func formatOne() throws -> Database {
            try Database(path: path, migrations: [Database.Migration("present", "")])
        }
        // Enough rows that the migration spills into the log long before it commits.
        try formatOne().execute(
            """
            WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 200000)
            INSERT INTO items SELECT NULL, 'x' || n, 0, 0, name, price, category, description, tags, NULL, 1, n, n, sort_name, search_text
            FROM numbers, (SELECT * FROM items LIMIT 1)
            """)
        let process = try machine.start("outbox --offline")
        try await eventually {
            (try? FileManager.default.attributesOfItem(atPath: path + "-wal")[.size] as? Int) ?? 0 > 1 << 20
        }
        process.send(SIGKILL)
        try await process.end()
        #expect(try formatOne().row("SELECT count(*) FROM outbox")?.integer(0) == 19, "It was killed before the commit")
        #expect(try await machine.outboxStates().count == 19)
        #expect(try await machine.json("items list --offline")["total_count"] as? Int == 200_019)
    }

    @Test func everyWriteIsSentExactlyOnce() async throws {
        #expect(try await machine.json("import $STRATA_HOME/rows.csv")["resumed"] as? Bool == true)
        try await machine.succeed("outbox retry 6")
        try await machine.succeed("outbox resolve 7 mine")
        #expect(try await machine.run("sync").errors == "")
        #expect(try await machine.outboxStates() == [])

        let other = try await Machine.signedIn(to: server.url)
        let rows = (1...12).map { "Row \($0) \($0).00" }
        let rest = [
            "Edited 2.50", "Mine 4.00", "Pictured 1234.50", "Queued 8.00", "Rejected 6.00", "Sent 5.00", "Unknown 7.00",
        ]
        #expect(try await other.prices().sorted() == (rows + rest).sorted())
        #expect(try await other.names("search Later") == ["Queued"])
        #expect(try await machine.prices() == other.prices())
    }
}
