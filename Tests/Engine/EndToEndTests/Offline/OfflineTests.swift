import Foundation
import Testing

@testable import StrataInfrastructure
@testable import StrataTestSupport

final class OfflineTests {
    let server: Served
    let machine: Machine

    init() async throws {
        server = try await Served()
        machine = try await Machine.registered(on: server.url)
    }

    /// The server's items, as a machine with no stored copy sees them.
    private func onServer() async throws -> [String] { try await Machine.signedIn(to: server.url).names() }

    @Test func twentyChangesMadeWithNoServerArriveOnceAndInOrder() async throws {
        server.stop()
        #expect(try await machine.run("--json items add name=Refused price=1").failure == "8 network_unavailable")
        var ids: [String] = []
        for number in 1...14 { ids.append(try await machine.add("name=\(number) price=1 --offline")) }
        for id in ids[..<3] { try await machine.succeed("items edit \(id) name=edited --offline") }
        for id in ids[2..<5] { try await machine.succeed("items delete \(id) --yes --offline") }
        #expect(try await machine.run("--json logout").failure == "7 conflict")

        try await server.start()
        #expect(try await machine.json("sync")["sent"] as? Int == 20)
        #expect(try await onServer() == ["edited", "edited"] + (6...14).map(String.init))
        #expect(try await machine.json("items show \(ids[13])")["pending"] as? Bool == false)
    }

    /// `stall` holds the request before the server's commit, and `drop-after` keeps the client retrying after it.
    @Test(arguments: ["stall", "drop-after"])
    func killedWhileSendingItLosesAndDoublesNothing(fault: String) async throws {
        try await machine.succeed("fault \(fault) --times 1")
        try await machine.succeed("fault stall --times 1")
        let process = try machine.start("items add name=Once price=1")
        try await eventually {
            try await machine.succeed("fault list").ranges(of: "Fault:").count == (fault == "stall" ? 1 : 0)
        }
        process.send(SIGKILL)
        try await process.end()
        try await machine.succeed("fault clear")
        #expect(try await machine.outboxStates() == ["unknown"])
        #expect(try await onServer() == (fault == "stall" ? [] : ["Once"]))
        try await machine.succeed("sync")
        #expect(try await onServer() == ["Once"])
    }

    /// This test holds the database's write lock, so the process has its answer and cannot commit it.
    @Test func killedBeforeTheLocalCommitItDoublesNothing() async throws {
        try await machine.succeed("fault status 429 --times 1 --retry-after 1")
        let process = try machine.start("items add name=Once price=1 --verbose")
        try await eventually { process.errors.contains("429") }
        process.send(SIGSTOP)
        let blocker = try Database(
            path: machine.home.path + "/" + machine.database,
            migrations: Array(repeating: Database.Migration("present", ""), count: 5))
        try blocker.execute("BEGIN IMMEDIATE")
        process.send(SIGCONT)
        try await eventually { process.errors.contains("201 Created") }
        process.send(SIGKILL)
        try await process.end()
        try blocker.execute("ROLLBACK")
        try await machine.succeed("sync")
        #expect(try await onServer() == ["Once"])
    }

    @Test func twoProcessesSyncingAtOnceDoubleNothing() async throws {
        try await machine.succeed("--offline", input: (1...40).map { "items add name=\($0) price=1\n" }.joined())
        let results = try await [machine.start("sync --json"), machine.start("sync --json")].asyncMap {
            try await $0.end().output.asJSON()
        }
        #expect(results.compactMap { $0["sent"] as? Int }.reduce(0, +) == 40)
        #expect(try await onServer() == (1...40).map(String.init))
    }

    @Test func anImportOfTenThousandRowsKilledHalfwayIsFinishedByRunningItAgain() async throws {
        try machine.home.write("rows.csv", "name,price\n" + (1...10_000).map { "Row \($0),1\n" }.joined())
        let process = try machine.start("import $STRATA_HOME/rows.csv --verbose")
        try await eventually { process.errors.ranges(of: "/batch").count >= 5 }
        process.send(SIGKILL)
        #expect(try await process.end().status == 137)
        #expect(try await machine.json("import $STRATA_HOME/rows.csv")["resumed"] as? Bool == true)
        let names = try await onServer()
        #expect(names.count == 10_000 && Set(names).count == 10_000)
        #expect(try await machine.run("import $STRATA_HOME/rows.csv").status == 2)
    }

    @Test func aConflictIsParkedAndSettledByTheUser() async throws {
        let id = try await machine.add("name=Lamp price=1")
        let other = try await Machine.signedIn(to: server.url)
        try await machine.succeed("items edit \(id) name=Mine --offline")
        try await other.succeed("items edit \(id) name=Theirs price=2")
        #expect(try await machine.run("--json sync").failure == "7 conflict")
        #expect(try await machine.succeed("outbox").contains("base “Lamp”, mine “Mine”, theirs “Theirs”"))
        #expect(try await machine.json("outbox resolve 2 mine")["price"] as? String == "2.00")
        #expect(try await other.names() == ["Mine"])
    }

    @Test func unsentWritesWaitForTheirOwnAccount() async throws {
        _ = try await machine.add("name=Mine price=1 --offline")
        try await machine.succeed("register other@x.test name=Other --password-stdin", input: "password")
        try await machine.succeed("sync")
        #expect(try await machine.names() == [])
        try await machine.succeed("login me@x.test --password-stdin", input: "marker-password")
        #expect(try await machine.outboxStates() == ["queued"])
        try await machine.succeed("logout --discard-unsent")
        #expect(machine.home.entries.count { $0.hasSuffix("items.sqlite") } == 1)
    }

    @Test func aDamagedDatabaseIsNamedAndLeftAlone() async throws {
        _ = try await machine.add("name=Lamp price=1")
        let (path, junk) = (try machine.database, String(repeating: "junk", count: 4_000))
        try machine.home.write(path, junk)
        for command in ["items add name=A price=1 --offline", "sync", "logout"] {
            let result = try await machine.run(command)
            #expect(result.status == 1 && result.errors.contains("items.sqlite is damaged"))
        }
        #expect(try await machine.names("items list") == ["Lamp"])
        #expect(try machine.home.read(path) == junk)
    }

    @Test func aWriteThatTheDiskCannotTakeIsNotCalledQueued() async throws {
        _ = try await machine.add("name=Lamp price=1")
        let result = try await machine.shell("ulimit -f 8; strata items add name=A price=1 --offline")
        #expect(
            result.status == 1 && result.output == "" && result.errors.contains("The disk is full"), "\(result.errors)")
        #expect(try await machine.outboxStates() == [])
    }
}

extension Array {
    func asyncMap<Value>(_ transform: (Element) async throws -> Value) async rethrows -> [Value] {
        var values: [Value] = []
        for element in self { values.append(try await transform(element)) }
        return values
    }
}
