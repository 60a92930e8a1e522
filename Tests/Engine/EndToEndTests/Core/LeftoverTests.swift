import Foundation
import Testing

@testable import StrataTestSupport

struct LeftoverTests {
    let machine: Machine

    init() async throws { machine = try await Machine.registered() }

    @Test func aLogoutLeavesNoRecordInTheStateFolderAndNamesTheSavedCopies() async throws {
        let id = try await machine.add("name=Marker price=1")
        machine["EDITOR"] = "false"
        #expect(try await machine.run("items edit \(id) --editor").errors.contains("Your text is kept"))
        #expect(try await machine.run("items add name=Marker price=free").status == 3)
        try machine.home.write("data/saved-copies/items.json", "[]")
        #expect(try await machine.run("logout").errors.contains("data/saved-copies"))
        #expect(
            try machine.home.entries.filter {
                try $0.hasPrefix("state/") && $0 != "state/retries" && machine.home.read($0).contains("Marker")
            }
                == [])
    }

    @Test func aTildeFollowsHomeAndAWrongEndingIsNamed() async throws {
        let id = try await machine.add("name=Lamp price=1")
        machine["HOME"] = machine.home.path
        try machine.home.write("in.gif", "GIF89a")
        try await machine.succeed("image upload \(id) '~/in.gif'")
        #expect(try await machine.run("image save \(id) '~/out.jpg'").errors.contains("It is a GIF file"))
        #expect(try machine.home.read("out.jpg") == "GIF89a")
        #expect(try await machine.run("items delete \(id) --yes").errors.contains("1 picture will be lost"))
    }

    @Test(.enabled(if: TestPlatform.isLinux))
    func aFileThatCannotFitInMemoryIsRefused() async throws {
        let result = try await machine.shell(
            "cd $STRATA_HOME; truncate -s 900M big.csv; ulimit -v 1000000; strata import big.csv")
        #expect(result.status == 3)
        #expect(result.errors.contains("over the limit of"))
    }

    @Test func theServersOwnFieldsAreNamedAndAValueThatItIgnoresIsNotCalledSaved() async throws {
        let setup = try await Setup()
        let id = try await setup.machine.add("name=Lamp price=1")
        setup.gateway.apply { _, forward in forward().replacing(#""description":"#, with: #""details":"#) }
        let edit = try await setup.machine.run("--json items edit \(id) description=Brass price=2")
        #expect(edit.failure == "9 partly_saved")
        #expect(try await setup.machine.run("retry").status == 2)
        #expect(try await setup.machine.run("items delete \(id) --yes").errors.contains("own fields: details"))
        #expect(try await setup.machine.run("undo --yes").errors.contains("own fields: details"))
    }
}
