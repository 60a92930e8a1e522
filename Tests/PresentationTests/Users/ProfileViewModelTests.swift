import StrataFakes
import Testing

@testable import StrataDomain
@testable import StrataPresentation
@testable import StrataTestSupport

@MainActor
struct ProfileViewModelTests {
    @Test func theStoredProfileShowsUntilTheServerAnswers() async throws {
        var users = FakeUsers()
        users.cached = Snapshot(.sample(name: "Stored"), from: .storedCopy(asOf: nil, isComplete: true))
        users.behaviour.hold()
        let profile = ProfileViewModel(users)
        let loading = Task { await profile.load() }
        try await eventually { profile.state.isLoading }
        #expect(profile.state.content?.value.name == "Stored")
        users.behaviour.release()
        await loading.value
        #expect(profile.state == .loaded(Snapshot(.sample)))
    }

    @Test func aServersRefusalShowsBesideItsField() async {
        let users = FakeUsers()
        users.behaviour.failure = .invalid("name", .refusedByServer("Too plain."))
        let profile = ProfileViewModel(users)
        profile.name = "Me"
        await profile.submit()
        #expect(profile.errors == ["name": "Too plain."] && profile.canSubmit)
    }
}
