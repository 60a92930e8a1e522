import Testing

@testable import StrataTerminal
@testable import StrataTestSupport

@MainActor
struct UnexpectedErrorTests {
    private struct Faulty: CommandGroup {
        let topic = "Test"
        var commands: [Command] { [Command("faulty", [], "Fails.") { _ in throw GaveUp(description: "no tape") }] }
    }

    @Test func anErrorThatIsNoAppErrorIsShownWithExit1() async {
        let result = await TestShell().run("faulty", with: [Faulty()])
        #expect(result.status == 1)
        #expect(result.screen.hasPrefix("The command failed: no tape."))
    }
}
