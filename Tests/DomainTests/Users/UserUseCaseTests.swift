import StrataFakes
import Testing

@testable import StrataDomain

struct UserUseCaseTests {
    let users = FakeUsers()

    @Test(arguments: ["", ".", ".."])
    func anIDThatWouldNameAnotherRouteIsRefused(id: String) async {
        await #expect(throws: AppError.invalid("id", .notAnID)) {
            try await DefaultUserUseCase(users: users).user(withID: id)
        }
    }

    @Test func aNameIsTrimmedAndMayNotBeBlank() async throws {
        let useCase = DefaultUserUseCase(users: users)
        await #expect(throws: AppError.invalid("name", .required)) {
            try await useCase.editProfile(name: " ", bio: nil)
        }
        _ = try await useCase.editProfile(name: " New ", bio: nil)
        #expect(users.behaviour.calls == ["update New"])
    }
}
