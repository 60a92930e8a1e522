import Testing

@testable import EngineCommands
@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain
@testable import StrataTestSupport

@MainActor
struct ServerCommandTests {
    private struct Servers: ServerRepository, ServerCheckUseCase {
        let stored = Shared(ServerList())
        let secrets = Shared<[String: Password]>([:])

        func list() -> ServerList { stored.value }
        func errors(in server: ServerProfile) -> [FieldError] { [] }
        func setSecret(_ name: String, to value: Password?, for server: ServerProfile) {
            secrets.update { $0[name] = value }
        }
        func data(of server: ServerProfile) -> any LocalData { FakeLocalData(unsent: 1) }
        func unsentWrites(besides servers: [ServerProfile]) -> [StrandedWrites] { [] }
        func check() -> [RouteCheck] {
            [RouteCheck(route: "GET /health", problem: nil), RouteCheck(route: "GET /items", problem: .forbidden)]
        }

        func update(_ change: (inout ServerList) throws(AppError) -> Void) throws(AppError) {
            var list = stored.value
            try change(&list)
            stored.update { $0 = list }
        }
    }

    let shell = TestShell()
    private let servers = Servers()

    private var commands: ServerCommands {
        ServerCommands(
            servers: DefaultServersUseCase(repository: servers), check: { _ in servers }, apis: ["reference"],
            savedCopies: { [] })
    }

    @Test func aHeadersValueIsReadAsASecretAndAServerWithUnsentWritesStays() async {
        let result = await shell.run(
            "server add work https://a.test --header X-Key", "marker", "server remove work", with: [commands])
        #expect(servers.secrets.value == ["X-Key": Password("marker")])
        #expect(!result.screen.contains("marker"))
        #expect(result.status == 7)
    }

    @Test func aCheckListsEveryRouteAndEndsWithItsFirstFailure() async {
        let result = await shell.run("server check", with: [commands])
        #expect(result.screen.contains("ok    GET /health"))
        #expect(result.status == 5)
    }
}
