import StrataFakes
import Testing

@testable import StrataDomain
@testable import StrataPresentation
@testable import StrataTestSupport

@MainActor
struct AuthViewModelTests {
    let auth = FakeAuth()

    @Test func theFormShowsItsErrorsAsTheUserTypes() {
        let form = LoginViewModel(auth)
        #expect(form.errors == ["email": "A value is required."] && !form.canSubmit)
        form.name = "demo@example.com"
        #expect(form.errors == [:] && form.canSubmit)
    }

    @Test func aSecondSubmitWhileOneRunsDoesNothing() async throws {
        let form = LoginViewModel(auth)
        auth.behaviour.hold()
        let first = Task { await form.login(name: "demo@example.com", password: Password("right")) }
        try await eventually { auth.behaviour.calls.count == 1 }
        #expect(form.state == .loading(previous: nil) && !form.canSubmit)
        await form.submit()
        auth.behaviour.release()
        await first.value
        #expect(form.state == .loaded(.sample) && auth.behaviour.calls.count == 1)
    }

    @Test func aWrongPasswordDoesNotReadAsAnEndedSignIn() async {
        let form = LoginViewModel(auth)
        await form.login(name: "demo@example.com", password: Password("wrong"))
        #expect(form.state == .failed(UserMessage(.invalidCredentials), previous: nil) && form.password == Password(""))
    }

    @Test func theSessionFollowsASignInThatEndsElsewhere() async throws {
        let session = SessionViewModel(auth)
        let following = Task { await session.follow() }
        defer { following.cancel() }
        auth.set(.signedIn(.sample, isInKeyring: false))
        try await eventually { session.account == .sample }
        auth.set(.ended(.sample))
        try await eventually { session.state == .loaded(.ended(.sample)) }
        #expect(
            session.accountToSignInAgain(after: .unauthorized(.ended)) == .sample
                && session.accountToSignInAgain(after: .forbidden) == nil)
    }
}
