import Testing

@testable import StrataTerminal

@MainActor
struct TracedLineTests {
    private let shell = TestShell().make()

    @Test func aPasswordThatIsTypedOnATracedLineIsNotKept() {
        #expect(shell.table.redacted(["trace", "--code", "login", "me@x.test", "secret"]) == ["trace", "login"])
        #expect(shell.table.redacted(["trace", "secret"]) == nil)
        #expect(shell.table.redacted(["trace", "--code", "whoami"]) == ["trace", "--code", "whoami"])
    }

    @Test func tabCompletesTheCommandThatIsTraced() {
        #expect(Completer(context: Context(in: shell)).complete("trace --code whoa").choices == ["whoami"])
    }
}
