import Domain
import Fakes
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
        #expect(screen.contains("Correct it and try again.\nPrice: \nAdded “Jug”."))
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

    @Test func aNoKeepsTheItem() async {
        #expect(await shell.run("items delete a", "n", isPerson: true).screen.contains("Left “Lamp” as it is."))
        #expect(shell.items.items.count == 2)
    }
}
