import StrataFakes
import Testing

@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain
@testable import StrataTestSupport

struct ServersUseCaseTests {
    /// Every server has one unsent write.
    private struct Servers: ServerRepository {
        let stored = Shared(ServerList())

        func list() -> ServerList { stored.value }
        func unsentWrites(besides servers: [ServerProfile]) -> [StrandedWrites] { [] }
        func errors(in server: ServerProfile) -> [FieldError] {
            server.hasUsableURL ? [] : [FieldError("url", .notAURL)]
        }
        func setSecret(_ name: String, to value: Password?, for server: ServerProfile) {}
        func data(of server: ServerProfile) -> any LocalData { FakeLocalData(unsent: 1) }

        func update(_ change: (inout ServerList) throws(AppError) -> Void) throws(AppError) {
            var list = stored.value
            try change(&list)
            stored.update { $0 = list }
        }
    }

    let servers = DefaultServersUseCase(repository: Servers())

    @Test func everyFaultOfANewServerIsReported() {
        let error = #expect(throws: AppError.self) {
            try servers.add(
                ServerProfile(name: "demo", url: "https://me:secret@a.test"), headers: ["X-Key": Password("a\r\nb")])
        }
        #expect(error?.summary == "invalidInput(name, url, X-Key)")
    }

    @Test func onlyTheLastNameOfAURLGuardsItsUnsentWrites() throws {
        for name in ["first", "second"] {
            try servers.add(ServerProfile(name: name, url: "https://a.test"), headers: [:])
        }
        try servers.use("second")
        try servers.remove("first", discardingUnsent: false)
        #expect(throws: AppError.engine(.unsentWrites(1))) { try servers.remove("second", discardingUnsent: false) }
        try servers.remove("second", discardingUnsent: true)
        #expect(try servers.server(nil).name == "demo")
    }
}
