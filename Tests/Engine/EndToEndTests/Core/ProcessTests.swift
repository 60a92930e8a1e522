import Foundation
import Testing

@testable import StrataTestSupport

/// Two processes at once, signals, and disks that fail.
struct ProcessTests {
    let setup: Setup
    var machine: Machine { setup.machine }

    init() async throws { setup = try await Setup() }

    private func rows(_ count: Int) -> String { "name,price\n" + (1...count).map { "Row \($0),1\n" }.joined() }

    @Test func logoutBesideAnAddNeverErasesIt() async throws {
        for round in 0..<40 {
            try await machine.succeed("login me@x.test --password-stdin", input: "marker-password")
            try await machine.succeed("outbox")
            let race =
                "strata logout & sleep 0.00\(round % 5); strata items add name=A price=1 --offline; add=$?; wait $!; echo $? $add"
            #expect(try await !machine.shell(race).output.hasSuffix("0 0\n"))
            try await machine.succeed("logout --discard-unsent")
        }
    }

    @Test func logoutDuringAFirstSyncLeavesNoCopyWithAGap() async throws {
        try await setup.other().importing(rows(2_100))
        let (latch, pages) = (Latch(), Shared(0))
        setup.gateway.apply { request, _ in
            if request.path.contains("/feed") { pages.update { $0 += 1 } }
            if pages.value == 3 { latch.hold() }
            return nil
        }
        let sync = try machine.start("sync")
        try await latch.waitUntilHeld()
        try await eventually { try await machine.json("items list --offline")["total_count"] as? Int == 2_000 }
        try await machine.succeed("logout")
        try await machine.succeed("login me@x.test --password-stdin", input: "marker-password")
        latch.release()
        try await sync.end()
        #expect(try await machine.json("export $STRATA_HOME/all.csv")["exported"] as? Int == 2_100)
    }

    @Test func anotherProcesssWriteOnTheWireIsNoConcernOfSync() async throws {
        let (reading, writing) = (Latch(), Latch())
        setup.gateway.apply { request, _ in
            (request.method == "POST" ? writing : reading).hold()
            return nil
        }
        let sync = try machine.start("sync")
        try await reading.waitUntilHeld()
        let add = try machine.start("items add name=A price=1")
        try await writing.waitUntilHeld()
        reading.release()
        #expect(try await sync.end().status == 0)
        writing.release()
        #expect(try await add.end().status == 0)
    }

    @Test func anAddGoesThroughDuringALongImport() async throws {
        setup.gateway.apply { request, _ in
            if request.path.hasSuffix("/batch") { return .http(404) }
            if request.method == "POST" { usleep(400_000) }
            return nil
        }
        let importing = try machine.start("import " + machine.home.write("in.csv", rows(1_000)))
        try await eventually { setup.gateway.requests.count > 10 }
        try await machine.succeed("items add name=Urgent price=1")
        #expect(importing.exitStatus == nil)
        setup.gateway.clear()
        #expect(try await importing.end().output == "Added 1,000, changed 0 and left 0 alone.\n")
    }

    /// The gateway takes each refresh token once, as a strict server does.
    private func holdRefresh() async throws -> Latch {
        let (latch, used) = (Latch(), Shared<Set<Data>>([]))
        setup.gateway.apply { request, _ in
            guard request.path.hasSuffix("refresh") else { return nil }
            guard used.update({ $0.insert(request.body).inserted }) else { return .http(401) }
            latch.hold()
            return nil
        }
        try await setup.server.fault("expired")
        return latch
    }

    @Test(arguments: [SIGTERM, SIGHUP])
    func aSignalDuringARefreshSignsNoOneOut(signal: Int32) async throws {
        let latch = try await holdRefresh()
        let process = try machine.start("whoami")
        try await latch.waitUntilHeld()
        process.send(signal)
        try await machine.succeed("status")
        latch.release()
        try await process.end()
        try await machine.succeed("whoami")
    }

    @Test func aFullDiskDuringARefreshSignsNoOneOut() async throws {
        try await holdRefresh().release()
        _ = try await machine.shell("(ulimit -f 0; strata whoami) 2>&1 | cat")
        try await machine.succeed("whoami")
    }

    @Test(.enabled(if: TestPlatform.isLinux, "Only Linux has files with no name"))
    func aSignalDuringAnExportLeavesNoPartFile() async throws {
        try await machine.importing(
            "name,price,description\n"
                + (1...1_500).map { "R\($0),1,\(String(repeating: "x", count: 9_000))\n" }.joined())
        let script = """
            mkdir $STRATA_HOME/out; "$0" export $STRATA_HOME/out/all.csv &
            until ls -l /proc/$!/fd | grep -q /out/; do kill -0 $! || exit; done; kill $!; wait $!
            """
        #expect(try await machine.shell(script).status == 128 + SIGTERM)
        #expect(machine.home.entries.filter { $0.hasPrefix("out/") } == [])
    }

    @Test func logoutRemovesTokensThatAKilledRefreshLeftBehind() async throws {
        let tokens = try #require(machine.home.entries.first { $0.hasSuffix("/tokens") })
        try machine.home.write(tokens.replacing("tokens", with: ".strata-1.tmp"), try machine.home.read(tokens))
        try await machine.succeed("logout")
        #expect(machine.home.entries.filter { $0.hasSuffix(".tmp") } == [])
    }

    @Test(arguments: ["", "S"])
    func aDatabaseThatWasCutShortIsNamedAsDamaged(contents: String) async throws {
        _ = try await machine.add("name=A price=1 --offline")
        try machine.home.write(machine.database, contents)
        for command in ["outbox", "sync", "logout"] {
            #expect(try await machine.run(command).errors.contains("is damaged"))
        }
    }

    /// The read-only disk is a mount in a namespace of the test's own.
    @Test(arguments: ["ulimit -f 0", "mount --bind -o ro $STRATA_HOME $STRATA_HOME"], [false, true])
    func readingWorksOnADiskThatCannotBeWritten(disk: String, afterACrash: Bool) async throws {
        let needsMount = disk.hasPrefix("mount")
        if needsMount, try await machine.shell("unshare -rm true").status != 0 {
            return withKnownIssue { Issue.record("This system gives a test no namespace of its own.") }
        }
        try await machine.succeed("sync")
        if afterACrash {
            let latch = Latch()
            setup.gateway.apply { _, _ in
                latch.hold()
                return nil
            }
            let process = try machine.start("items add name=Kept price=1")
            try await latch.waitUntilHeld()
            process.send(SIGKILL)
            try await process.end()
        } else {
            _ = try await machine.add("name=Kept price=1 --offline")
        }
        for (command, text) in [("items list --offline", "Kept"), ("outbox", "Kept"), ("status", "1 unsent write")] {
            let result = try await machine.shell(
                "\(needsMount ? "unshare -rm" : "") sh -c '\(disk); \"$0\" \(command)' \"$0\" 2>&1 | cat")
            #expect(result.output.contains(text), "\(command)")
        }
    }
}
