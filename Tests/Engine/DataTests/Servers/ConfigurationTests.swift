import Testing

@testable import EngineData
@testable import EngineDomain
@testable import StrataData
@testable import StrataDomain
@testable import StrataInfrastructure
@testable import StrataTestSupport

struct ConfigurationTests {
    let home = TemporaryFolder()

    @Test(arguments: [
        ("{\n  \"servers\": {\n    oops\n}}", "line 3"),
        ("{\"servers\": {\n\"a\": {\n\"url\": \"https://x\",\n\"api\": \"reference\"\n\"pin\": \"y\"\n}}}", "line 5"),
        (#"{"servers":{"a":{"url":"ftp://x"}}}"#, "servers.a.url"),
        (#"{"servers":{"a":{"url":"https://x","pinn":"y"}}}"#, "servers.a.pinn"),
        (#"{"servers":{},"current":"gone"}"#, "current"),
    ])
    func aMistakeIsReportedWithItsPlaceAndNeverOverwritten(text: String, place: String) throws {
        try home.write("config/servers.json", text)
        let file = FileServerRepository(
            folders: Folders(root: home.path), secrets: SecretStore(keyring: nil),
            backends: [ReferenceBackend.forEngine, PocketBaseBackend()], counters: [])
        let error = #expect(throws: AppError.self) { try file.update { $0.current = nil } }
        #expect(error?.summary.contains("misconfigured(place: \"\(place)") == true, "\(error)")
        #expect(try home.read("config/servers.json") == text)
    }

    @Test(arguments: [
        String(repeating: "00", count: 31) + "fF", "sha256//" + String(repeating: "A", count: 41) + "P8=",
    ])
    func aPinIsReadInHexOrBase64(pin: String) {
        #expect(
            ServerProfile(name: "a", url: nil, settings: ["pin": pin]).pinnedDigest == Array(repeating: 0, count: 31)
                + [255])
    }

    @Test func filesBelongToAURLHoweverItIsSpelledAndNotToAName() {
        let folders = Folders.system(environment: ["XDG_DATA_HOME": "relative", "HOME": "/home/me"])
        func data(_ name: String, _ url: String) -> String {
            ServerFolders(ServerProfile(name: name, url: url), in: folders).data
        }
        #expect(data("a", "https://x.test/api") == data("b", "HTTPS://X.test:443/api/"))
        #expect(data("a", "https://x.test/api") != data("a", "https://y.test/api"))
        if TestPlatform.isLinux { #expect(folders.data == "/home/me/.local/share/strata") }
    }
}
