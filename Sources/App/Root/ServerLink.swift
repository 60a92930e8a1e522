package import StrataData
package import StrataDomain
package import StrataEndpoints
package import StrataInfrastructure

/// Holds everything that is needed to send requests to one server: the address, the stored sign-in and the middleware.
package struct ServerLink: Sendable {
    package let server: ServerProfile
    package let backend: any AuthEndpoints
    package let configuration: ServerConfiguration
    package let folders: ServerFolders
    package let session: SessionFiles
    private let installation: Installation
    private let transport: any HTTPTransport
    private let middleware: @Sendable (TokenRefresher?, [any HTTPObserver]) -> [any HTTPMiddleware]

    /// - Parameters:
    ///   - issuer: The service that issues the tokens, or nil if the server issues them itself.
    ///   - headers: Returns the secret headers that every request to the server needs.
    @MainActor package init(
        _ server: ServerProfile, speaking backend: any AuthEndpoints, in installation: Installation,
        issuer: String? = nil,
        headers: @escaping @Sendable () throws(StorageError) -> [String: Secret] = { [:] }
    ) throws(AppError) {
        let builtIn = server.url == nil ? try installation.builtInServer?(installation.demoServerFolder) : nil
        guard let url = server.url ?? builtIn?.url else { throw .notFound(.server(server.name)) }
        self.server = server
        self.backend = backend
        self.installation = installation
        configuration = try server.configuration(at: url, userAgent: installation.userAgent)
        folders = ServerFolders(server, in: installation.folders)
        session = SessionFiles(folder: folders.data, secrets: installation.secrets, issuer: issuer)
        transport = installation.transport

        let secretHeaders = SecretHeaders(for: configuration.origin) { () throws(StorageError) in
            if let builtIn { return builtIn.headers }
            return try headers()
        }
        let relays = installation.activity.map { [ActivityRelay(to: $0)] } ?? []
        let log = RequestLog(file: installation.logFile, echo: installation.echoLog)
        middleware = { [retry = installation.retry] tokens, observers in
            .standard(
                tokens: tokens, secretHeaders: secretHeaders, retry: retry, observers: relays + observers, log: log)
        }
    }

    /// An API client that sends no access token.
    package var anonymousAPI: APIClient {
        APIClient(client: client(of: configuration), backend: backend, hasAccount: false)
    }

    package func client(
        of configuration: ServerConfiguration, tokens: TokenRefresher? = nil, observers: [any HTTPObserver] = []
    ) -> HTTPClient {
        HTTPClient(configuration: configuration, transport: transport, middleware: middleware(tokens, observers))
    }

    /// Creates the object that refreshes an account's tokens. Create only one for each account, so that concurrent
    /// requests share a single refresh.
    @MainActor package func makeRefresher(for accountID: String?, renewingBy method: any SignInMethod) -> TokenRefresher
    {
        let refresher = TokenRefresher(
            store: AccountTokens(session: session, accountID: accountID),
            isBadToken: { [backend, anonymousAPI] response, token async throws(NetworkError) in
                try await backend.isBad(token, given: response, asking: anonymousAPI)
            },
            refresh: { tokens async throws(NetworkError) in try await method.renew(tokens) })
        installation.refreshers.append(refresher)
        return refresher
    }

    func readCache<Value>(of accountID: String?) -> ReadCache<Value> {
        ReadCache(folder: folders.readCache + "/" + Digest.name(for: accountID ?? "")) { [session] in
            accountID != nil && (try? session.accountID()) == accountID
        }
    }

    /// A short hash that identifies the server and the account.
    package func origin(of accountID: String?) -> String {
        "s" + Digest.name(for: "\(server.identity) \(accountID ?? "")").prefix(9)
    }
}
