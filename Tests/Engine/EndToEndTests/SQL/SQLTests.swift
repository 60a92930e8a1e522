import Foundation
import Testing

@testable import StrataTestSupport

struct SQLTests {
    let machine: Machine

    init() async throws {
        machine = try await Machine.registered()
        try await machine.importing("name,price,category,tags\nLamp,0.10,books,a\n=Cup,0.20,books,\"a,b\"\nTea,7,food,")
    }

    private func sql(_ query: String, _ options: String = "--json") async throws -> Child.Result {
        try await machine.run("sql \(options) \"$(cat \(try machine.home.write("query", query)))\"")
    }

    private func rows(_ query: String, _ options: String = "") async throws -> String {
        let result = try await sql(query, "--json " + options)
        try #require(result.status == 0, "\(query): \(result.errors)")
        return String(result.output.drop { $0 != "]" }.dropFirst(#"],"rows":"#.count).dropLast(2))
    }

    @Test func aViewHasTheKeysAndValuesOfTheJSONWithUnsentWritesOnTop() async throws {
        try await machine.succeed("sync")
        try await machine.succeed("items add name=New price=2 --offline")
        try await machine.succeed("orders add customer=Me item=New quantity=3 --offline")
        let value = "SELECT customer, name, quantity * price, o.pending FROM orders o JOIN items i ON i.id = o.item"
        #expect(try await rows(value, "--offline") == #"[["Me","New",6.0,1]]"#)
        try await machine.succeed("sync")
        #expect(try await rows(value) == #"[["Me","New",6.0,0]]"#)
        for name in ["items", "orders"] {
            let record = try #require(try await (machine.json(name + " list")[name] as? [[String: Any]])?.first)
            let columns = try await sql("SELECT * FROM " + name).output.asJSON()["columns"] as? [String]
            #expect(columns?.sorted() == record.keys.sorted())
        }
        #expect(
            try await rows("SELECT value, count(*) FROM items, json_each(tags) GROUP BY 1") == #"[["a",2],["b",1]]"#)
        #expect(try await rows("SELECT count(*) FROM items WHERE unixepoch(updated_at) > unixepoch() - 600") == "[[4]]")
        #expect(try await rows("SELECT description FROM items WHERE 0") == "[]")
    }

    @Test(arguments: [
        ("updated_at > datetime('now', '+1 minute')", 0), ("updated_at > datetime('now', '-10 minutes')", 3),
        ("updated_at < strftime('%Y-%m-%dT%H:%M:%SZ', 'now', '+1 minute')", 3),
        ("updated_at BETWEEN date('now', '-1 day') AND date('now', '+1 day')", 3), ("price = '0.10'", 1),
    ])
    func aValueMayBeSpeltAsSQLiteOrAsJSONSpellsIt(condition: String, count: Int) async throws {
        #expect(try await rows("SELECT count(*) FROM items WHERE " + condition) == "[[\(count)]]")
    }

    @Test func aRowOfAnEarlierTableCannotBePointedAt() async throws {
        let result = try await machine.run("--yes", input: "items list\nsql 'SELECT 1'\nitems delete @1")
        #expect(result.errors.contains("No table of items in view has a row 1."))
        #expect(try await sql("SELECT 1", "--json --format csv").status == 2)
    }

    @Test func sumsAreExact() async throws {
        let many = "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n LIMIT 100001) "
        #expect(
            try await rows(many + "SELECT sum(price), avg(price), sum(x) FROM n, items WHERE name = 'Lamp'")
                == "[[10000.1,0.1,5000150001]]")
        #expect(try await rows("SELECT sum(column1) FROM (VALUES (100000000.01), (-100000000.0))") == "[[0.01]]")
        #expect(
            try await rows("SELECT sum(price) OVER (ORDER BY price ROWS 1 PRECEDING) FROM items")
                == "[[0.1],[0.3],[7.2]]")
    }

    @Test func csvHoldsNoFormula() async throws {
        let result = try await sql("SELECT name, -price AS p FROM items WHERE price = 0.2", "--format csv")
        #expect(result.output == "\"name\",\"p\"\n\"'=Cup\",\"-0.2\"\n")
    }

    @Test func anythingButReadingTheViewsIsRefused() async throws {
        for query in [
            "DELETE FROM items", "DELETE FROM outbox", "SELECT * FROM outbox", "SELECT count(*) FROM outbox",
            "SELECT * FROM records_items", "SELECT name FROM sqlite_master", "SELECT count(*) FROM sqlite_temp_master",
            "WITH items AS (SELECT cursor FROM copies) SELECT * FROM items", "SELECT * FROM pragma_database_list",
            "PRAGMA user_version = 9", "ATTACH '\(machine.home.path)/made' AS other",
            "VACUUM INTO '\(machine.home.path)/made'",
            "SELECT 1; DROP VIEW items", "SELECT 1; SELECT 2", "EXPLAIN SELECT * FROM items", "BEGIN",
            "CREATE TEMP TABLE t (a)",
            "SELECT load_extension('x')", "SELECT colour FROM items", "SELEC", " ", "SELECT zeroblob(1e9)",
        ] {
            #expect(try await sql(query).failure == "3 invalid_input", "\(query)")
        }
        #expect(try await machine.names().count == 3 && !machine.home.entries.contains("made"))
    }

    @Test func anEndlessQueryStreamsIsStoppedByCtrlCOrEndsAtALimit() async throws {
        let endless = "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) "
        let child = try machine.start("sql '\(endless)SELECT x FROM n WHERE x <= 1000'")
        try await eventually { child.output.contains("1000") }
        child.send(SIGINT)
        #expect(try await child.end().status == 130)
        #expect(try await sql(endless + "SELECT randomblob(100000) FROM n ORDER BY 1").errors.contains("over a limit"))
    }

    @Test func aCopyThatIsNotCompleteGivesNoAnswer() async throws {
        #expect(try await sql("SELECT count(*) FROM orders", "--json --offline").failure == "8 network_unavailable")
    }

    @Test(arguments: [
        #"SELECT sum("prcie") FROM items"#, "SELECT name FROM items WHERE price > $MIN", "SELECT ?",
        "SELECT name FROM items WHERE created_at > 2030-01-01",
        "SELECT name FROM items WHERE created_at > '01/05/2027'",
        "SELECT name FROM items WHERE created_at > unixepoch()", "SELECT max(updated_at) < julianday() FROM items",
        "SELECT name FROM items WHERE datetime(created_at) > 'yesterday'",
        "SELECT name FROM items WHERE unixepoch(created_at) > datetime('2000-01-01')",
        "SELECT time_text(-9223372036854775807 - 1)",
        "SELECT " + (1...300).map { _ in "zeroblob(4000000)" }.joined(separator: ", "),
    ])
    func aQueryThatHasNoExactAnswerIsRefused(query: String) async throws {
        #expect(try await sql(query).failure == "3 invalid_input")
    }

    @Test(arguments: [
        ("max(updated_at) < datetime('now', '+1 minute')", 1), ("max(updated_at) > datetime('now', '-10 minutes')", 1),
        ("(SELECT max(updated_at) FROM items) < datetime('now', '+1 minute')", 1),
        ("min(i.\"created_at\") > strftime('%Y-%m-%dT%H:%M:%S+02:00', 'now', '+1 hour')", 1),
        ("'2027-01-30T00:00:00+01:00' < '2027-01-29 23:30'", 1), ("max(created_at) = '2001-01-01'", 0),
        ("max(datetime(created_at) > 2200)", 0), ("max(strftime('%Y', created_at) > 2200)", 0),
        ("max(CASE WHEN created_at > '2020-01-01' THEN price END) < 10", 1),
        ("max(created_at) > '2001' /* it's */ AND max(created_at) != ''", 1),
    ])
    func aTimeInAnyFormComparesAsAnInstant(condition: String, answer: Int) async throws {
        #expect(try await rows("SELECT \(condition) FROM items i LIMIT 1") == "[[\(answer)]]")
    }

    @Test func timesKeepTheirFormAndTheirColumnsTheirNames() async throws {
        let answer = try await sql("SELECT max(created_at) FROM items a JOIN items b USING (created_at)").output
        #expect(answer.contains(/\{"columns":\["max\(created_at\)"\],"rows":\[\["[-\d]+T[:.\d]+Z"\]\]\}/))
    }

    @Test func everyColumnHasAnAffinityAndCaseFoldsBeyondASCII() async throws {
        try await machine.importing("name,price\n42,1\nGrüne ÄPFEL,2")
        let id = try await rows("SELECT id FROM items WHERE name = '42'").filter { !#"[]""#.contains($0) }
        try await machine.succeed("orders add customer=7 item=\(id) quantity=3")
        #expect(
            try await rows("SELECT typeof(item) FROM orders WHERE customer = 7 AND quantity = '3' AND item != 0")
                == #"[["text"]]"#)
        #expect(
            try await rows("SELECT lower(name), upper('é') FROM items WHERE name LIKE '%äpfel%'")
                == #"[["grüne äpfel","É"]]"#)
        #expect(
            try await rows(#"SELECT 'a_' LIKE 'A\_' ESCAPE '\', NULL LIKE 'a', 'Ä' = 'ä' COLLATE NOCASE"#)
                == "[[1,null,1]]")
        #expect(
            try await rows(
                "SELECT name, count(customer) FROM items LEFT JOIN orders ON item = items.id GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 2"
            ) == #"[["42",1],["=Cup",0]]"#)
        #expect(
            try await rows("SELECT count(*) FROM orders JOIN (SELECT id AS item FROM items) USING (item)") == "[[1]]")
    }

    @Test func aProductIsPrintedAndAddedAsTheDecimalThatItIs() async throws {
        #expect(
            try await rows("SELECT 977 * 2544210.85, sum(977 * 2544210.85), 1e-12")
                == "[[2485694000.45,2485694000.45,1e-12]]")
    }

    @Test func anAnswerSaysWhenItIncludesUnsentWrites() async throws {
        #expect(try await sql("SELECT count(*) FROM items").errors == "")
        try await machine.succeed("items add name=New price=2 --offline")
        #expect(try await sql("SELECT count(*) FROM items").errors.contains("includes 1 unsent write"))
        #expect(try await sql("SELECT count(*) FROM orders").errors == "")
    }

    @Test func csvHasAnApostropheOnlyBeforeAFormulaUnlessItIsForExcel() async throws {
        let query = "SELECT date('2026-03-01') a, printf('%.2f', -19.9) b, '-1+2' c"
        #expect(try await sql(query, "--format csv").output.hasSuffix(#""2026-03-01","-19.90","'-1+2""# + "\n"))
        #expect(try await sql(query, "--format excel").output.hasSuffix(#""'2026-03-01","'-19.90","'-1+2""# + "\n"))
    }

    @Test func aQueryMayComeOnStandardInputOrBeginWithAComment() async throws {
        let query = "-- How many?\nSELECT count(*) FROM items"
        #expect(try await machine.succeed("--json sql", input: query).hasSuffix("[[3]]}\n"))
        #expect(try await rows(query) == "[[3]]")
    }
}
