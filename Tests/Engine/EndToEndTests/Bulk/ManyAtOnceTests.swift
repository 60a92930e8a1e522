import Foundation
import Testing

@testable import StrataTestSupport

struct ManyAtOnceTests {
    let server: Served
    let mine: Machine

    init() async throws {
        server = try await Served()
        mine = try await Machine.registered(on: server.url)
        try await mine.importing(
            "name,price,category\nA,1,books\nB,1,food\nC,1,other\n\"A,B\",1,other\nTwin,2,food\nTwin,3,food")
        try await mine.importing(
            "customer,item,status\nx,A,paid\ny,B,paid\nz,\"A,B\",paid\nw,C,open", "--collection orders")
    }

    private func customers(where condition: String) async throws -> String {
        let orders =
            try await mine.json("orders list --sort customer --where '\(condition)'")["orders"] as? [[String: Any]]
        return (orders ?? []).compactMap { $0["customer"] as? String }.joined()
    }

    @Test func aConditionMayListChoicesOrRecords() async throws {
        #expect(
            try await mine.names("items list --sort name --where category=books,FOOD --where 'price<2'") == ["A", "B"])
        #expect(try await mine.names("items list --sort name --where category!=books,food") == ["A,B", "C"])
        #expect(try await mine.names("items list --sort name --category books,other") == ["A", "A,B", "C"])
        for (condition, found) in [("item=A,B", "z"), ("item=B,A", "xy"), (#"item=C,A\,B"#, "wz"), ("item!=B,A", "wz")]
        {
            #expect(try await customers(where: condition) == found, "\(condition)")
        }
        for bad in ["status=open,lost", "item=A,Nothing"] {
            #expect(try await mine.run("orders delete --yes --where \(bad)").status == 3)
        }
        let ambiguous = try await mine.run("orders list --where item=Twin").errors
        #expect(ambiguous.contains("(2.00 · food)") && ambiguous.contains("(3.00 · food)"))
    }

    @Test func conflictsShowNamesAndAreSettledInOneCommand() async throws {
        let theirs = try await Machine.signedIn(to: server.url)
        #expect(try await mine.run("orders edit --where item=A item=C --yes --offline").errors.contains("item: A → C"))
        try await mine.succeed("items edit --where 'price>0' price=8 --yes --offline")
        try await theirs.succeed("items edit --where 'price>0' price=9 --yes")
        try await theirs.succeed("orders edit --where item=A item=B --yes")
        #expect(try await mine.run("sync").errors.contains("base “A”, mine “C”, theirs “B”"))
        #expect(try await mine.succeed("outbox").contains("base “A”, mine “C”, theirs “B”"))
        let numbers = try await (mine.json("outbox")["entries"] as? [[String: Any]] ?? []).compactMap {
            $0["number"] as? Int
        }
        #expect(try await mine.run("outbox resolve \(numbers[0]),999 mine").status == 6)
        #expect(
            try await mine.json("outbox resolve \(numbers[1])-\(numbers[2]) theirs")["settled"] as? [Int]
                == Array(numbers[1...2]))
        #expect(try await mine.json("outbox resolve all mine")["settled"] as? [Int] == [numbers[0]] + numbers[3...])
        #expect(try await theirs.prices().count { $0.hasSuffix(" 8.00") } == 4)
    }

    @Test func discardingSeveralNeedsAYes() async throws {
        try await mine.succeed(
            "",
            input: "items add name=N price=1 --offline\nitems edit N price=2 --offline\nitems edit A price=2 --offline")
        #expect(try await mine.run("outbox discard all").status == 2)
        #expect(try await (mine.json("outbox discard all --yes")["discarded"] as? [Int])?.count == 3)
        #expect(try await mine.outboxStates() == [])
    }

    @Test func severalAreShippedOrDeletedWholeOrNotAtAll() async throws {
        #expect(try await mine.run("--yes", input: "orders ship x w").status == 3)
        #expect(try await customers(where: "status=shipped") == "")
        try await mine.succeed(
            "--yes", input: "orders list --sort customer\norders ship @2 z\norders delete w @3\nundo")
        #expect(try await customers(where: "status=shipped") == "xz")
        #expect(try await customers(where: "status=open,paid") == "wy")
    }

    @Test func aMistakeAboutACollectionPointsToItsOption() async throws {
        #expect(try await mine.run("orders export").errors.contains("export --collection orders"))
        let errors = try await mine.importing("customer,item\nv,A", as: "sales.csv").errors
        #expect(errors.contains("Its headings are: customer, item.") && errors.contains("--collection orders"))
    }

    @Test func helpFitsAScreenAndTabKnowsAConditionsValues() async throws {
        let rows = try await mine.succeed("help").split(separator: "\n", omittingEmptySubsequences: false)
        #expect(rows.reduce(0) { $0 + 1 + $1.count / 70 } < 24)
        #expect(try await mine.succeed("help offline").contains("Settle a conflict."))
        let choices = try await mine.succeed("completions bash --for 'strata items list --where category=books,f'")
        #expect(choices == "category=books,food\n")
    }
}
