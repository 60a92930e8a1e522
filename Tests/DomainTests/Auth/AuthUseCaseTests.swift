import Domain
import Fakes
import Testing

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
    let data = FakeLocalData(unsent: 2)
    var account: DefaultAccountUseCase { DefaultAccountUseCase(auth: auth, data: data) }

    @Test func registrationChecksEverything() async {
        let error = await #expect(throws: AppError.self) {
            try await account.register(email: "a@", name: " ", password: Password("1234567"), repeated: Password("x"))
        }
        #expect(error?.summary == "invalidInput(email, name, password, repeat)")
        #expect(auth.behaviour.calls == [])
    }

    @Test func logoutKeepsUnsentWritesUnlessToldOtherwise() async throws {
        await #expect(throws: AppError.conflict(.unsentWrites(2))) { try await account.logout(discardingUnsent: false) }
        #expect(data.unsentCount() == 2 && auth.session() != .signedOut)
        _ = try await account.logout(discardingUnsent: true)
        #expect(data.unsentCount() == 0 && auth.session() == .signedOut)
    }
}
