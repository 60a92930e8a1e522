import StrataData
import StrataDemoServer
import StrataFakes
import StrataWebSocket
import Testing

@testable import EngineDomain
@testable import EngineRoot
@testable import StrataComposition
@testable import StrataDataTestSupport
@testable import StrataDomain
@testable import StrataInfrastructure
@testable import StrataPresentation
@testable import StrataTestSupport

/// The full root, against the demo server in this process.
@MainActor
final class StrataTests {
    private let folder = TemporaryFolder()
    private let server: DemoServer
    private let profile: ServerProfile
    private let password = Password("password")

    init() throws {
        server = try DemoServer(folder: folder.path + "/server", mode: .standalone(allowsFaults: false))
        profile = try ServerProfile.unnamed(server.url)
    }

    deinit { onOwnThread(server.stop) }

    private func signedIn(on machine: String, isNew: Bool = true) async throws -> Strata {
        let strata = Strata(transport: CurlTransport(), environment: ["STRATA_HOME": folder.path + "/" + machine])
        let useCases = try strata.useCases(for: profile)
        if isNew {
            _ = try await useCases.account.register(
                email: "me@x.test", name: "Me", password: password, repeated: password)
        } else {
            _ = try await useCases.login.login(name: "me@x.test", password: password)
        }
        return strata
    }

    private func repository(of strata: Strata, _ mode: OfflineMode) throws -> any ItemRepository {
        try #require(try strata.useCases(for: profile, mode: mode).items as? DefaultItemUseCase).items
    }

    @Test(.timeLimit(.minutes(1)), arguments: ItemContract.allCases, [OfflineMode.never, .whenUnreachable])
    func theEnginesRepositoryKeepsTheContract(_ contract: ItemContract, mode: OfflineMode) async throws {
        let mine = try await signedIn(on: "mine")
        let theirs = try await signedIn(on: "theirs", isNew: false)
        try await contract.check(mine: repository(of: mine, mode), theirs: repository(of: theirs, mode))
    }

    @Test func theAppsOwnFormWorksOfflineAndItsWritesAreSentLater() async throws {
        let strata = try await signedIn(on: "mine")
        let form = ItemFormViewModel(try strata.useCases(for: profile, mode: .always).items)
        for draft in [ItemDraft(name: "Lamp", price: "1"), ItemDraft(price: "2")] {
            form.draft = draft
            await form.submit()
            #expect(form.state.content?.isPending == true)
        }
        let online = try strata.useCases(for: profile, mode: .never)
        await #expect(throws: AppError.self) { try await online.account.logout() }
        #expect(try await online.sync.sync().problem == nil)
        let other = try await signedIn(on: "theirs", isNew: false).useCases(for: profile)
        #expect(try await other.items.page(1, of: ItemQuery()).value.items.map(\.fields.price.description) == ["2.00"])
    }

    @Test func theAppsOwnUseCaseGetsMerges() async throws {
        let items = try await signedIn(on: "mine").useCases(for: profile).items
        let theirs = try await signedIn(on: "theirs", isNew: false).useCases(for: profile).items
        let lamp = try await items.add(ItemDraft(name: "Lamp", price: "1"), key: "lamp")
        _ = try await theirs.edit(lamp, with: ItemDraft(price: "2"))
        #expect(try await items.edit(lamp, with: ItemDraft(name: "Light")).fields == .sample(name: "Light", cents: 200))
    }

    @Test func aChangeThroughAnotherServerOnTheSameFolderIsPushed() async throws {
        let other = try DemoServer(folder: folder.path + "/server", mode: .standalone(allowsFaults: false))
        defer { onOwnThread(other.stop) }
        let strata = try await signedIn(on: "mine")
        let api = try strata.account(on: profile).api(.never)
        let socket = try await api.client.webSocket(try api.prepare(Endpoint<Void>(.get, ["events"])).request)
        let elsewhere = try ServerProfile.unnamed(other.url)
        _ = try await strata.useCases(for: elsewhere).login.login(name: "me@x.test", password: password)
        _ = try await strata.useCases(for: elsewhere).items.add(ItemDraft(name: "Pushed", price: "1"), key: "k")
        guard case .text(let message) = try await socket.receive() else { throw GaveUp(description: "No text message") }
        #expect(message.contains("Pushed"))
    }

    @Test func aUseCaseCanBeReplaced() async throws {
        let fake = FakeAuth()
        let strata = Strata(transport: StubTransport([:]), environment: ["STRATA_HOME": folder.path]) {
            $0.login = fake
        }
        _ = try await strata.useCases(for: profile).login.login(name: "me", password: Password("right"))
        #expect(fake.behaviour.calls == ["login me"])
    }

    @Test func aServerWithAnUnknownAPIIsRefused() {
        let strata = Strata(transport: StubTransport([:]), environment: ["STRATA_HOME": folder.path])
        #expect(throws: AppError.invalid("api", .notOneOf(["reference", "django", "pocketbase"]))) {
            try strata.useCases(for: ServerProfile(name: "a", url: "https://a.test", api: "soap"))
        }
    }
}
