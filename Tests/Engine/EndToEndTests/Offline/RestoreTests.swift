import Foundation
import Testing

@testable import StrataTestSupport

/// A server does not only move forward.
struct RestoreTests {
    let setup: Setup
    let lamp: String
    var machine: Machine { setup.machine }

    init() async throws {
        setup = try await Setup()
        lamp = try await setup.machine.add("name=Lamp price=1")
        _ = try await setup.machine.add("name=Vase price=1")
        try await setup.server.fault("backup")
    }

    private func restore() async throws {
        try await machine.succeed("sync")
        try await setup.server.fault("restore")
    }

    @Test(arguments: ["items add name=Lost price=7", "items edit LAMP price=7", "items delete LAMP --yes"])
    func aRestoreIsNoticedAndTheOldCopyIsSaved(change: String) async throws {
        try await machine.succeed(change.replacing("LAMP", with: lamp))
        let lost = try await machine.succeed("export --format json")
        try await restore()

        let result = try await machine.run("export --format jsonl")
        #expect(
            try result.output.split(separator: "\n").map { try String($0).asJSON()["price"] as? String } == [
                "1.00", "1.00",
            ])
        let saved = try #require(machine.home.entries.first { $0.contains("saved-copies/") })
        #expect(try result.errors.contains(saved) && machine.home.read(saved) == lost)
        #expect(try await machine.run("sync").errors == "")
    }

    @Test(arguments: [true, false])
    func aQueuedEditDoesNotOverwriteAReusedVersion(clashes: Bool) async throws {
        try await machine.succeed("items edit \(lamp) description=Lost")
        try await restore()
        try await machine.succeed("items edit \(lamp) price=5 --offline")
        try await setup.other().succeed("items edit \(lamp) \(clashes ? "price=9" : "name=Light")")
        #expect(try await machine.run("sync").status == (clashes ? 7 : 0))
        #expect(try await setup.other().prices() == [clashes ? "Lamp 9.00" : "Light 5.00", "Vase 1.00"])
    }

    @Test func anOlderExportDoesNotOverwriteAReusedVersion() async throws {
        try await machine.succeed("items edit \(lamp) description=Lost")
        let file = try await machine.succeed("export")
        try await restore()
        try await setup.other().succeed("items edit \(lamp) price=9")
        #expect(try await machine.importing(file).status == 7)
    }

    @Test func anItemThatIsRestoredUnderItsIDComesBack() async throws {
        try await machine.succeed("items delete \(lamp) --yes")
        try await restore()
        try await setup.other().succeed("items edit \(lamp) price=2")
        #expect(try await machine.prices() == ["Lamp 2.00", "Vase 1.00"])
    }

    @Test func aListsJSONIsImportedAsSafelyAsAnExport() async throws {
        let items = try await JSONSerialization.data(withJSONObject: machine.json("items list")["items"] ?? [])
        try await setup.other().succeed("items edit \(lamp) name=Theirs")
        let edited = String(decoding: items, as: UTF8.self).replacing("1.00", with: "2.00")
        #expect(try await machine.importing(edited, "--ids match", as: "in.json").status == 7)
        #expect(try await machine.prices() == ["Theirs 1.00", "Vase 1.00"])
    }

    @Test(arguments: ["items edit ID name=Mine", "image upload ID HOME/p.gif name=Mine"])
    func whatWasShownIsTheBaseOfEveryKindOfEdit(line: String) async throws {
        try machine.home.write("p.gif", "GIF89a")
        let latch = Latch()
        setup.gateway.apply { request, _ in
            if request.path.hasSuffix("users/me") { latch.hold() }
            return nil
        }
        let edit = line.replacing("ID", with: lamp).replacing("HOME", with: machine.home.path)
        let shell = try machine.start("", input: "items edit \(lamp) price=2\nwhoami\n\(edit)\n")
        try await latch.waitUntilHeld()
        // After the restore, their edit has the very version that this shell has shown.
        try await setup.server.fault("restore")
        try await setup.other().succeed("items edit \(lamp) name=Theirs")
        latch.release()
        #expect(try await shell.end().status == 7)
        #expect(try await setup.other().names() == ["Theirs", "Vase"])
    }
}
