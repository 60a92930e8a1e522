import EngineData
import EngineDomain
import EngineEndpoints
import EngineInfrastructure
import StrataData
import StrataDomain
import StrataEndpoints
import StrataInfrastructure
import StrataRoot
import StrataSyncSQLite

// The objects that features share, grouped by lifetime: one for each server (`EngineLink`), one for each account
// (`AccountLink`), and one for each set of use cases (`Wiring`).

/// A `ServerLink`, together with the other objects that the engine keeps for that server.
struct EngineLink: Sendable {
    let base: ServerLink
    let backend: any AuthEndpoints & RecordEndpoints
    let activity: (any EngineObserver)?
    let reachability: Reachability
    let collections: [RemoteCollection]
    let userAgent: String
    let savedCopies: String
    let clock: any Clock<Duration>
    let servers: FileServerRepository
    private let transport: any HTTPTransport

    var server: ServerProfile { base.server }
    var folders: ServerFolders { base.folders }
    var session: SessionFiles { base.session }

    @MainActor init(_ server: ServerProfile, in strata: Strata) throws(AppError) {
        guard let backend = strata.app.backends.first(where: { $0.name == server.api }) else {
            throw .invalid("api", .notOneOf(strata.app.backends.map(\.name)))
        }
        try validate { $0.add(server.oauthErrors) }
        let servers = strata.serverRepository
        base = try ServerLink(server, speaking: backend, in: strata.installation, issuer: server.settings["oauth"]) {
            () throws(StorageError) in try servers.headers(for: server)
        }
        self.backend = backend
        self.servers = servers
        collections = strata.app.collections
        userAgent = strata.installation.userAgent
        activity = strata.activity as? any EngineObserver
        clock = strata.retry.clock
        transport = strata.installation.transport
        reachability = Reachability(of: base.configuration.origin)
        savedCopies = strata.savedCopiesFolder

    }

    /// Returns a client for `account`. If `account` is nil, the client sends no token.
    func api(_ mode: OfflineMode, for account: AccountLink? = nil) -> APIClient {
        APIClient(
            client: client(of: base.configuration, mode, tokens: account?.refresher),
            backend: account?.backend ?? backend,
            hasAccount: account?.id != nil)
    }

    func client(of configuration: ServerConfiguration, _ mode: OfflineMode, tokens: TokenRefresher? = nil) -> HTTPClient
    {
        if mode == .always {
            return HTTPClient(configuration: configuration, transport: transport, middleware: [WorkingOffline()])
        }
        let relays = activity.map { [TransferRelay(to: $0)] } ?? []
        return base.client(of: configuration, tokens: tokens, observers: relays + [reachability])
    }
}

/// The objects that live as long as one account on a server is in use.
struct AccountLink: Sendable {
    /// Nil when no one is signed in.
    let id: String?
    let link: EngineLink
    let backend: any AuthEndpoints & RecordEndpoints
    let refresher: TokenRefresher
    let marks: ExportMarks
    let changes: [Broadcast]
    let database: AccountDatabase

    @MainActor init(id: String?, on link: EngineLink) {
        self.id = id
        self.link = link
        changes = link.collections.map { _ in Broadcast() }
        backend = link.backend.signedIn(as: id ?? "")
        refresher = link.base.makeRefresher(for: id, renewingBy: link.signInMethod(.never))
        marks = ExportMarks(
            origin: link.base.origin(of: id),
            hasVersions: link.backend.capabilities.contains(.versions))
        database = link.database(for: id)
    }

    func api(_ mode: OfflineMode) -> APIClient { link.api(mode, for: self) }
}

/// The dependencies of one set of use cases. Each feature's file adds an extension that builds that feature's use
/// cases.
package struct Wiring: Sendable {
    let account: AccountLink
    let mode: OfflineMode
    let api: APIClient
    var link: EngineLink { account.link }

    init(account: AccountLink, mode: OfflineMode) {
        self.account = account
        self.mode = mode
        api = account.api(mode)
    }
}
