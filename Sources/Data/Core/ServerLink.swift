package import Domain
package import Infrastructure

/// What it takes to reach one server. It assembles Data's repositories, so that they can all stay internal.
package struct ServerLink: Sendable {
    private let server: ServerProfile
    private let configuration: ServerConfiguration
    private let backend: any Backend
    private let folders: ServerFolders
    private let session: SessionFiles
    private let secretHeaders: SecretHeaders
    private let monitor: RequestFedMonitor
    private let savedCopies: String

    /// `headers` are secret headers besides those that the user stored for the server.
    package init(
        server: ServerProfile, configuration: ServerConfiguration, dialect: Dialect, folders: Folders,
        secrets: SecretStore, headers: [String: Secret]
    ) {
        savedCopies = folders.data + "/saved-copies"
        let folders = ServerFolders(server, in: folders)
        self.server = server
        self.configuration = configuration
        self.folders = folders
        backend = dialect.backend
        session = SessionFiles(folder: folders.data, secrets: secrets)
        monitor = RequestFedMonitor(origin: configuration.origin)
        secretHeaders = SecretHeaders(for: configuration.origin) { () throws(StorageError) in
            var headers = headers
            for name in server.headerNames { headers[name] = try secrets.read(folders.header(name, of: server)) }
            return headers
        }
    }

    package func accountID() throws(AppError) -> String? { try storing(session.account)?.user.id }

    /// The use cases for one account. They are bound to it: if another signs in, they never get its tokens.
    package func useCases(
        accountID: String?, transport: any HTTPTransport, retry: Retry, log: RequestLog,
        activity: (any ActivityObserver)?
    ) -> (useCases: UseCases, finishRefresh: @Sendable () async -> Void, close: @Sendable () -> Void) {
        let observers: [any HTTPObserver] = [monitor] + (activity.map { [ActivityRelay(observer: $0)] } ?? [])
        func api(tokens: TokenRefresher?) -> API {
            let middleware = [any HTTPMiddleware].standard(
                tokens: tokens, secretHeaders: secretHeaders, retry: retry, observers: observers, log: log)
            let client = HTTPClient(configuration: configuration, transport: transport, middleware: middleware)
            return API(client: client, backend: backend, hasAccount: accountID != nil)
        }
        let anonymous = api(tokens: nil)
        let refresher = TokenRefresher(
            store: AccountTokens(session: session, accountID: accountID), meansBadToken: backend.meansBadToken,
            refresh: anonymous.refresh)
        let api = api(tokens: refresher)

        let store = SQLiteItemStore(
            folder: accountID.map(folders.account), writersLock: folders.writersLock,
            hasNumberIDs: !backend.capabilities.has(.queries),
            isSignedIn: { [self] in (try? self.accountID()) == accountID })
        let marks = ExportMarks(
            origin: "s" + Digest.name(for: "\(server.identity) \(accountID ?? "")").prefix(9),
            capabilities: backend.capabilities)
        let pictures = folders.pictures(accountID ?? "")
        let useCases = UseCases(
            server: server, address: configuration.url, accountID: accountID,
            marks: marks,
            catalogue: Catalogue(
                server: backend.items(through: api), store: store,
                archive: SavedCopies(folder: savedCopies, marks: marks), capabilities: backend.capabilities,
                activity: activity),
            repositories: UseCases.Repositories(
                auth: TokenAuth(api: api, session: session, refresher: refresher),
                users: RemoteUsers(api: api, session: session),
                pictures: CachedPictures(api: api, cache: ByteCache(folder: pictures)), files: UserFiles(),
                storage: AccountFolders(store: store, pictures: pictures), health: ServerHealth(api: api),
                monitor: monitor, faults: DemoFaults(api: api)))
        return (useCases, { await refresher.finish(within: .seconds(10)) }, store.close)
    }
}
