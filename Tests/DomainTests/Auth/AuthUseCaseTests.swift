import StrataFakes
import Testing

@testable import StrataDomain

struct LoginUseCaseTests {
    @Test func everyBadFieldIsReportedBeforeAnyRequest() async {
        let auth = FakeAuth()
        await #expect(
            throws: AppError.invalidInput([FieldError("email", .notAnEmail), FieldError("password", .required)])
        ) {
            try await DefaultLoginUseCase(auth: auth).login(name: "demo", password: Password(""))
        }
        #expect(auth.behaviour.calls == [])
    }

    @Test func aUsernameIsTakenWhereTheBackendWantsOneAndNoLengthIsChecked() async throws {
        let auth = FakeAuth(capabilities: [])
        #expect(try await DefaultLoginUseCase(auth: auth).login(name: " demo ", password: Password("right")) == .sample)
        #expect(auth.behaviour.calls == ["login demo"])
    }
}

struct AccountUseCaseTests {
    let auth = FakeAuth(session: .signedIn(.sample, isInKeyring: false))
    var account: DefaultAccountUseCase { DefaultAccountUseCase(auth: auth) }

    @Test func registrationChecksEverything() async {
        let error = await #expect(throws: AppError.self) {
            try await account.register(email: "a@", name: " ", password: Password("1234567"), repeated: Password("x"))
        }
        #expect(error?.summary == "invalidInput(email, name, password, repeat)")
        #expect(auth.behaviour.calls == [])
    }

}
