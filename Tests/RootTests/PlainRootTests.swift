import StrataData
import StrataDemoServer
import Testing

@testable import StrataDataTestSupport
@testable import StrataDomain
@testable import StrataInfrastructure
@testable import StrataRoot
@testable import StrataTestSupport

/// The real layers, against the demo server in this process.
@MainActor
final class PlainRootTests {
    private let folder = TemporaryFolder()
    private let server: DemoServer
    private let profile: ServerProfile
    private let password = Password("password")

    init() throws {
        server = try DemoServer(folder: folder.path + "/server", mode: .standalone(allowsFaults: false))
        profile = try ServerProfile.unnamed(server.url)
    }

    deinit { onOwnThread(server.stop) }

    private func root(_ name: String) -> PlainRoot {
        PlainRoot(Installation(transport: CurlTransport(), environment: ["STRATA_HOME": folder.path + "/" + name]))
    }

    private func register(_ email: String, on root: PlainRoot) async throws -> PlainRoot.UseCases {
        _ = try await root.useCases(for: profile).account.register(
            email: email, name: "Me", password: password, repeated: password)
        return try root.useCases(for: profile)
    }

    @Test(.timeLimit(.minutes(1)), arguments: ItemContract.allCases)
    func theCachedRemoteRepositoryKeepsTheContract(_ contract: ItemContract) async throws {
        let mine = try await register("me@x.test", on: root("mine"))
        let other = root("theirs")
        _ = try await other.useCases(for: profile).login.login(name: "me@x.test", password: password)
        try await contract.check(
            mine: try #require(mine.items as? DefaultItemUseCase).items,
            theirs: try #require(try other.useCases(for: profile).items as? DefaultItemUseCase).items)
    }

    @Test func useCasesNeverGetTheTokensOfAnAccountThatSignsInLater() async throws {
        let root = root("shared")
        let first = try await register("first@x.test", on: root)
        let second = try await register("second@x.test", on: root)
        await #expect(throws: AppError.unauthorized(.ended)) { try await first.users.profile() }
        #expect(try await second.users.profile().value.email == "second@x.test")
    }

    @Test func eachAccountHasItsOwnCacheAndLogoutRemovesThemAll() async throws {
        let root = root("shared")
        let first = try await register("first@x.test", on: root)
        _ = try await first.items.page(1, of: ItemQuery())
        #expect(first.items.cachedPage(1, of: ItemQuery())?.isStale == true)
        let second = try await register("second@x.test", on: root)
        #expect(second.items.cachedPage(1, of: ItemQuery()) == nil)
        _ = try await second.items.page(1, of: ItemQuery())
        _ = try await second.account.logout()
        #expect(!Files.exists(try root.link(to: profile).folders.readCache))
    }
}
