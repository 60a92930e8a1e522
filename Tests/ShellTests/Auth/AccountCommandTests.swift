import StrataDomain
import StrataFakes
import Testing

@MainActor
struct AccountCommandTests {
    let shell = TestShell()

    @Test func registeringAsksForWhatIsMissingAndForThePasswordTwice() async {
        let screen = await shell.run("register me@x.test", "Me", "secret", "secret", isPerson: true).screen
        #expect(screen.contains("Name: \nNew password: \nRepeat it: \nRegistered"))
        #expect(shell.auth.behaviour.calls == ["register me@x.test"])
    }

    @Test func aLogoutForgetsTheLastTable() async {
        let result = await shell.run("items list", "logout", "items show @1")
        #expect(shell.auth.session() == .signedOut)
        #expect(result.screen.hasSuffix("Run items list first."))
    }
}
