import StrataDomain
import StrataFakes
import StrataTerminal
import Testing

@MainActor
struct ItemCommandTests {
    let shell = TestShell()

    @Test func aRowOrANameStandsForAnItem() async {
        let result = await shell.run(
            "items list --per-page 1", "next", "items edit @1 price=12", "items delete lamp --yes")
        #expect(result.screen.hasSuffix("Saved “Vase”.  b\n  price: 10.00 → 12.00\nDeleted “Lamp”."))
        #expect(shell.items.items.map(\.id) == ["b"])
    }

    @Test func aPersonIsAskedAgainForABadFieldOnly() async {
        let screen = await shell.run("items add name=Jug price=free", "2", isPerson: true).screen
        #expect(screen.contains("Correct the input and try again.\nPrice: \nAdded “Jug”."))
    }

    @Test func retrySendsAnUnknownAddWithItsKey() async {
        shell.items.behaviour.failure = .outcomeUnknown(cause: .timedOut)
        #expect(await shell.run("items add name=Jug price=1").status == 10)
        shell.items.behaviour.failure = nil
        #expect(await shell.run("retry").status == 0)
        #expect(shell.items.behaviour.calls.count == 2)
        #expect(Set(shell.items.behaviour.calls).count == 1)
    }

    @Test func anUnknownAddGoesOnWithItsKeyAfterANewSignIn() async {
        shell.items.behaviour.failure = .outcomeUnknown(cause: .unauthorized(.ended))
        _ = await shell.run("items add name=Jug price=1", "right", isPerson: true)
        #expect(shell.items.behaviour.calls.count == 2)
        #expect(Set(shell.items.behaviour.calls).count == 1)
    }

    @Test func retryInAnotherProcessDoesNotOverwriteWhatTheFailedEditHadNotSeen() async {
        let other = OtherShell {
            shell.items.items[0] = .sample("a", cents: 800, version: 2)
            shell.items.behaviour.failure = .timedOut
        }
        #expect(await shell.run("items list", "elsewhere", "items edit a price=9", with: [other]).status == 8)
        shell.items.behaviour.failure = nil
        #expect(await shell.run("retry").status == 7)
    }

    @Test func someoneElsesChangeIsNotShownAsSaved() async {
        let other = OtherShell { shell.items.items[0] = .sample("a", cents: 800, version: 2) }
        let result = await shell.run(
            "items list", "elsewhere", "items edit a name=Lamp", "items edit a price=9", with: [other])
        #expect(result.screen.contains("Left “Lamp” as it is."))
        #expect(result.status == 7)
    }

    /// `elsewhere` plays what happens between two commands.
    private struct OtherShell: CommandGroup {
        let topic = "Test"
        let act: () -> Void
        var commands: [Command] { [Command("elsewhere", [], "Acts.") { _ in act() }] }
    }

    @Test func aNoKeepsTheItem() async {
        #expect(await shell.run("items delete a", "n", isPerson: true).screen.contains("Left “Lamp” as it is."))
        #expect(shell.items.items.count == 2)
    }

    @Test func anIDWinsOverAName() async {
        shell.items.items = [.sample("42", name: "Lamp"), .sample("7", name: "42")]
        #expect(await shell.run("items delete 42 --yes").screen == "Deleted “Lamp”.")
    }

    @Test func retryOfAnEditThatNeverSawTheItemIsRefused() async {
        shell.items.behaviour.failure = .timedOut
        #expect(await shell.make().run(["items", "edit", "a", "price=9"]) == 8)
        shell.items.behaviour.failure = nil
        #expect(await shell.run("retry").status == 7)
    }

    @Test func twoWindowsRetryOneFailedAddOnce() async {
        let first = shell.make()
        shell.items.behaviour.failure = .networkUnavailable(.refused)
        #expect(await first.execute(["items", "add", "name=Jug", "price=1"]) == 8)
        shell.items.behaviour.failure = nil

        #expect(await shell.run("retry").status == 0)
        #expect(await first.execute(["retry"]) == 2)
        #expect(shell.items.items.count == 3)
    }

    @Test func retryDoesNotRepeatAnAddThatWasTypedAgain() async {
        shell.items.behaviour.failure = .networkUnavailable(.refused)
        #expect(await shell.run("items add name=Jug price=1").status == 8)
        shell.items.behaviour.failure = nil
        #expect(await shell.run("items add price=1 name=Jug").status == 0)

        #expect(await shell.run("retry").status == 2)
        #expect(shell.items.items.count == 3)
    }
}
