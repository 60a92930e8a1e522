import EngineEndpoints
import Foundation
import Testing

@testable import EngineData
@testable import EngineDomain
@testable import EngineRoot
@testable import StrataComposition
@testable import StrataData
@testable import StrataDomain
@testable import StrataInfrastructure
@testable import StrataShopData
@testable import StrataTestSupport

/// A server of one backend, in a process of its own. Its demo account has no records.
@MainActor
struct RealServer {
    let api: String
    let url: String
    let loginName: String
    let process: Any

    /// The backends whose servers can be run here.
    nonisolated static var apis: [String] {
        var apis = ["reference"]
        if Project.hasPeers { apis.append("django") }
        if PocketBaseSite.isAtHand { apis.append("pocketbase") }
        return apis
    }

    static func start(_ api: String) async throws -> RealServer {
        if api == "django" { return try await django() }
        if api == "pocketbase" { return try await pocketBase() }
        let served = try await Served()
        try await Machine(server: served.url).succeed(
            "register me@x.test name=Me --password-stdin", input: "demo-password")
        return RealServer(api: api, url: served.url, loginName: "me@x.test", process: served)
    }

    /// A new machine, signed in.
    func device(through transport: any HTTPTransport = CurlTransport()) async throws -> Device {
        let home = TemporaryFolder()
        let strata = Strata(transport: transport, environment: ["STRATA_HOME": home.path])
        strata.retry = Retry(clock: TestClock())
        let profile = ServerProfile(name: "it", url: url, api: api)
        _ = try await strata.useCases(for: profile).login.login(name: loginName, password: Password("demo-password"))
        let client = try strata.account(on: profile).api(.never)
        return Device(
            app: try strata.useCases(for: profile, mode: .never),
            offline: try strata.useCases(for: profile, mode: .always),
            items: RemoteRecordRepository(.items, api: client, endpoints: client.backend as! any RecordEndpoints),
            keep: (home, process))
    }

    struct Device {
        let app: UseCases
        let offline: UseCases
        /// With no stored copy or outbox in front.
        let items: RemoteRecordRepository
        let keep: Any
    }
}
