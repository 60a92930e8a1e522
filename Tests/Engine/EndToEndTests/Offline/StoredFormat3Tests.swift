import Foundation
import Testing

@testable import StrataTestSupport

/// What version 0.2.0 stored opens whole.
struct StoredFormat3Tests {
    let home: ReleasedHome
    var machine: Machine { home.machine }

    init() async throws { home = try await ReleasedHome(format: 3) }

    @Test func everythingIsThereOffline() async throws {
        let states = ["rejected", "conflict", "unknown", "queued", "queued"].flatMap { [$0, $0] }
        #expect(try await machine.outboxStates() == states)
        #expect(try await machine.json("status --offline")["complete"] as? Bool == true)
        #expect(try await machine.succeed("orders list --offline --item Queued").contains("* Queued"))
        let item = try #require(try await (machine.json("search 한글 --offline")["items"] as? [[String: Any]])?.first)
        #expect(
            ["price", "category", "description"].map { item[$0] as? String } == ["1234.50", "books", "Two\nlines, 한글"])
        #expect(item["tags"] as? [String] == ["a,b", "c"])
    }

    @Test func itsLastCommandIsUndoneAndEveryOtherWriteIsSentOnce() async throws {
        try await machine.succeed("undo --yes")
        for line in ["retry 10", "retry 11", "resolve 12 mine", "resolve 13 mine"] {
            try await machine.succeed("outbox " + line)
        }
        #expect(try await machine.run("sync").errors == "")
        #expect(try await machine.outboxStates() == [])

        let other = try await Machine.signedIn(to: home.server.url)
        let prices = [
            "Edited 3.50", "Lamp 1234.50", "Mine 2.00", "Queued 8.00", "Raised 4.00", "Rejected 6.00", "Returned 5.00",
            "Unknown 7.00",
        ]
        #expect(try await other.prices() == prices)
        let orders = try await other.succeed("orders list --sort customer --columns customer,item,quantity,status")
        #expect(
            orders.split(separator: "\n").dropFirst().dropLast().map { $0.split(separator: " ").joined(separator: " ") }
                == [
                    "Clashing Lamp 2 open", "Paid Lamp 1 paid", "Queued Queued 4 open", "Rejected Lamp 1 open",
                    "Unknown Lamp 1 open",
                ])
        #expect(try await machine.prices() == prices)
    }
}
