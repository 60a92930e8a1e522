import DataLayer
import Domain
import Infrastructure

// The parts that features share, by how long they live: a server's, an account's, and those of one set of use cases.

/// What it takes to reach one server.
struct ServerLink: Sendable {
    let server: ServerProfile
    let configuration: ServerConfiguration
    let backend: any AuthEndpoints & RecordEndpoints
    let folders: ServerFolders
    let session: SessionFiles
    let activity: (any ActivityObserver)?
    let reachability: Reachability
    let savedCopies: String
    let clock: any Clock<Duration>
    let servers: FileServerRepository
    private let transport: any HTTPTransport
    private let middleware: @Sendable (TokenRefresher?) -> [any HTTPMiddleware]

    @MainActor init(_ server: ServerProfile, in strata: Strata) throws(AppError) {
        guard let backend = Strata.backends.first(where: { $0.name == server.api }) else {
            throw .invalid("api", .notOneOf(Strata.backends.map(\.name)))
        }
        let builtIn = server.url == nil ? try strata.builtInServer?(strata.demoServerFolder) : nil
        guard let url = server.url ?? builtIn?.url else { throw .notFound(.server(server.name)) }
        self.server = server
        self.backend = backend
        configuration = try server.configuration(at: url, userAgent: Strata.userAgent)
        folders = ServerFolders(server, in: strata.folders)
        session = SessionFiles(folder: folders.data, secrets: strata.secrets, issuer: server.settings["oauth"])
        activity = strata.activity
        clock = strata.retry.clock
        transport = strata.transport
        reachability = Reachability(of: configuration.origin)
        savedCopies = strata.savedCopiesFolder

        let observers: [(any HTTPObserver)?] = [
            activity.map(ActivityRelay.init),
            reachability,
        ]
        servers = strata.serverRepository
        let headers = SecretHeaders(for: configuration.origin) { [servers] () throws(StorageError) in
            if let builtIn { return builtIn.headers }
            return try servers.headers(for: server)
        }
        let log = RequestLog(file: strata.logFile, echo: strata.echoLog)
        middleware = { [retry = strata.retry] in
            .standard(
                tokens: $0, secretHeaders: headers, retry: retry, observers: observers.compactMap { $0 }, log: log)
        }
    }

    /// A client for an account or, with none, one that sends no token.
    func api(_ mode: OfflineMode, for account: AccountLink? = nil) -> APIClient {
        APIClient(
            client: client(of: configuration, mode, tokens: account?.refresher), backend: account?.backend ?? backend,
            hasAccount: account?.id != nil)
    }

    func client(of configuration: ServerConfiguration, _ mode: OfflineMode, tokens: TokenRefresher? = nil) -> HTTPClient
    {
        if mode == .always {
            return HTTPClient(configuration: configuration, transport: transport, middleware: [WorkingOffline()])
        }
        return HTTPClient(configuration: configuration, transport: transport, middleware: middleware(tokens))
    }
}

/// What belongs to one account on a server.
struct AccountLink: Sendable {
    /// Nil when no one is signed in.
    let id: String?
    let link: ServerLink
    let backend: any AuthEndpoints & RecordEndpoints
    let refresher: TokenRefresher
    let marks: ExportMarks
    let changes = Strata.collections.map { _ in Broadcast() }
    let database: AccountDatabase

    init(id: String?, on link: ServerLink) {
        self.id = id
        self.link = link
        backend = link.backend.signedIn(as: id ?? "")
        refresher = link.refresher(for: id)
        marks = ExportMarks(
            origin: "s" + Digest.name(for: "\(link.server.identity) \(id ?? "")").prefix(9),
            hasVersions: link.backend.capabilities.contains(.versions))
        database = link.database(for: id)
    }

    func api(_ mode: OfflineMode) -> APIClient { link.api(mode, for: self) }
}

/// What one set of use cases is built from. Each feature's file extends it.
struct Wiring {
    let account: AccountLink
    let mode: OfflineMode
    let api: APIClient
    var link: ServerLink { account.link }

    init(account: AccountLink, mode: OfflineMode) {
        self.account = account
        self.mode = mode
        api = account.api(mode)
    }
}
