import Foundation
import Testing

@testable import StrataTestSupport

@Suite(.enabled(if: Project.hasPeers))
struct TerminalTests {
    @Test func changesAppearAboveAHalfTypedLineAlsoAcrossARestart() async throws {
        let server = try await Served()
        let machine = try await Machine.registered(on: server.url)
        let screen = try await Screen(machine, columns: 70)
        try await screen.enter("watch")
        try await screen.wait(forLastLine: "›")
        let half = "items add price=1 description=" + String(repeating: "가", count: 20) + " name=Hal"
        try await screen.type(half)
        _ = try await machine.add("name=First price=1")
        try await screen.wait(for: "added   First")
        server.stop()
        try await screen.wait(for: "Watching resumes")
        try await server.start()
        _ = try await machine.add("name=Second price=1")
        try await screen.wait(for: "added   Second")
        try await screen.type("f\r")
        try await screen.wait(for: "Added “Half”")
        #expect(
            try await ["First", "Second", "items add"].asyncMap { try await screen.text.ranges(of: $0).count } == [
                1, 1, 1,
            ])
    }

    @Test func offlineWorkShowsInThePromptAndIsSentWhenTheServerIsBack() async throws {
        let server = try await Served()
        let machine = try await Machine.registered(on: server.url)
        _ = try await machine.add("name=Stored price=1")
        server.stop()
        let screen = try await Screen(machine)
        try await screen.enter("items add name=Waiting price=2")
        try await screen.enter("items list", at: "(offline, 1 unsent)›")
        for text in ["* Waiting", "From the stored copy", "The server cannot be reached. Check"] {
            try await screen.wait(for: text)
        }
        try await screen.type("half")
        try await server.start()
        try await screen.wait(for: "Sent 1 waiting write.")
        try await screen.wait(forLastLine: "\(URLComponents(string: server.url)!.port!)› half")
    }

    @Test func namesCompleteEscLeavesASearchAndAConflictIsSettledFieldByField() async throws {
        let server = try await Served()
        let machine = try await Machine.registered(on: server.url)
        let id = try await machine.add("name='Wool Cap' price=1 tags=winter")
        try await machine.succeed("items edit \(id) price=2 description=Mine --offline")
        try await Machine.signedIn(to: server.url).succeed("items edit \(id) price=3 description=Theirs")
        #expect(try await machine.run("sync").status == 7)
        let screen = try await Screen(machine)
        try await screen.enter("outbox resolve 2")
        for answer in ["m", "t"] { try await screen.enter(answer, at: "[m/t/s]") }
        try await screen.enter("items edit Wo\ttags+=sale,wi\t")
        try await screen.wait(for: "tags: winter → winter, sale")
        try await screen.enter("search")
        try await screen.wait(for: "Type to search")
        try await screen.press("Escape")
        try await screen.enter("quit", at: "\(URLComponents(string: server.url)!.port!)›")
        try await screen.wait(forLastLine: "sh$")
        let item = try await machine.json("items show \(id)")
        #expect(item["price"] as? String == "2.00" && item["description"] as? String == "Theirs")
    }

    @Test(arguments: ["", "--offline"])
    func searchFollowsTheTypingAndOpensTheChosenResult(option: String) async throws {
        let machine = try await Machine.registered()
        for name in ["Black Tea", "Green Tea", "Lamp"] {
            _ = try await machine.add("name='\(name)' price=1 description='About \(name)'")
        }
        let screen = try await Screen(machine, arguments: option)
        try await screen.enter("search")
        try await screen.wait(for: "Type to search")
        try await screen.type("tea")
        try await screen.wait(for: "2 results")
        try await screen.press("Down", "Enter")
        try await screen.wait(for: "About Green Tea")
        #expect(try await !screen.text.contains("Black Tea"))
        try await screen.enter("items delete @1")
        try await screen.wait(for: "Delete “Green Tea”?")
    }

    @Test func anImportAsksAboutMisspeltColumnsAndNamesThatExist() async throws {
        let machine = try await Machine.registered()
        _ = try await machine.add("name=Kettle price=1")
        let screen = try await Screen(machine)
        try await screen.enter("import " + machine.home.write("in.csv", "name,price,catagory\nKettle,2,food\n"))
        try await screen.enter("y", at: "[y/N]")
        try await screen.enter("u", at: "[u/a/C]")
        try await screen.wait(for: "changed 1")
        #expect(try await machine.prices() == ["Kettle 2.00"])
    }

}
