import StrataDomain
import StrataFakes
import Testing

@testable import StrataPresentation

@MainActor
struct FailureCommandTests {
    let shell = TestShell()

    @Test func aScriptStopsAtItsFirstFailureWithThatStatus() async {
        let result = await shell.run("user 42", "whoami")
        #expect(result == (6, "No user has the id 42. Check the id; whoami shows your own."))
    }

    @Test func whyNamesTheTypesAndPrintsTheCaseThatChoseTheWords() async {
        let screen = await shell.run("user 42", "why --code", isPerson: true).screen
        #expect(screen.contains(#"AppError.notFound(.user("42")) → UserMessage "No user has the id 42.""#))
        #expect(screen.contains("│ case .notFound(.user(let id)): Wording("))
    }

    @Test func retryRunsTheLastFailedCommandOnce() async {
        shell.users.behaviour.failure = .timedOut
        _ = await shell.run("user 1")
        shell.users.behaviour.failure = nil
        #expect(await shell.run("retry").screen.contains("Demo User"))
        #expect(await shell.run("retry").status == 2)
    }
}
