import Testing

@testable import Domain

struct ServersTests {
    /// Every server has one unsent write.
    private final class Configuration: ServerRepository {
        let stored = Locked(ServerList())

        func list() -> ServerList { stored.value }
        func setHeader(_ name: String, to value: Password, for server: ServerProfile) {}
        func withoutWriters(to server: ServerProfile, _ work: () throws(AppError) -> Void) throws(AppError) {
            try work()
        }
        func unsentCount(for server: ServerProfile) -> Int { 1 }
        func erase(_ server: ServerProfile, isShared: Bool) {}

        func update(_ change: (inout ServerList) throws(AppError) -> Void) throws(AppError) {
            var list = stored.value
            try change(&list)
            stored.update { [list] in $0 = list }
        }
    }

    let servers = NamedServers(repository: Configuration(), dialects: ["plain"])

    private func profile(_ name: String, _ url: String = "https://a.test", pin: String? = nil) -> ServerProfile {
        ServerProfile(name: name, url: url, dialect: "plain", pin: pin)
    }

    @Test func everyFaultOfANewServerIsReported() {
        let error = #expect(throws: AppError.self) {
            try servers.add(
                profile("demo", "https://me:secret@a.test", pin: "short"), headers: ["X-Key": Password("a\r\nb")])
        }
        #expect(error?.summary == "invalidInput(name, url, pin, X-Key)")
    }

    @Test(arguments: [
        String(repeating: "00", count: 31) + "fF", "sha256//" + String(repeating: "A", count: 41) + "P8=",
    ])
    func aPinIsReadInHexOrBase64(pin: String) {
        #expect(profile("a", pin: pin).pinnedDigest == Array(repeating: 0, count: 31) + [255])
    }

    @Test func onlyTheLastNameOfAURLGuardsItsUnsentWrites() throws {
        for name in ["first", "second"] { try servers.add(profile(name), headers: [:]) }
        try servers.use("second")
        try servers.remove("first", discardingUnsent: false)
        #expect(throws: AppError.conflict(.unsentWrites(1))) { try servers.remove("second", discardingUnsent: false) }
        try servers.remove("second", discardingUnsent: true)
        #expect(try servers.server(nil).name == "demo")
    }
}
