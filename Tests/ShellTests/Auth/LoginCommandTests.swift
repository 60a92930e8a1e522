import StrataFakes
import Testing

@testable import StrataDomain

@MainActor
struct LoginCommandTests {
    let shell = TestShell()

    @Test func aPersonIsAskedForWhatIsMissingAndThePromptShowsTheAccount() async {
        shell.auth.set(.signedOut)
        let screen = await shell.run("login", "demo@example.com", "right", isPerson: true).screen
        #expect(screen.hasSuffix("demo› \nEmail: \nPassword: \nSigned in as Demo User.\ndemo@demo› "))
    }

    @Test func aScriptMustSayThatThePasswordIsOnItsInput() async {
        #expect(await shell.run("login demo@example.com").status == 2)
        #expect(await shell.run("login demo@example.com --password-stdin", "wrong").status == 4)
    }

    @Test func afterAnEndedSignInThePasswordIsAskedForAndTheCommandGoesOn() async {
        shell.users.behaviour.failure = .unauthorized(.ended)
        _ = await shell.run("user 1", "wrong", "right", isPerson: true)
        #expect(shell.auth.behaviour.calls.count == 2 && shell.users.behaviour.calls == ["user 1", "user 1"])
    }
}
