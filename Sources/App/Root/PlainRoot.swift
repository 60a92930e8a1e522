import StrataData
public import StrataDomain
import StrataInfrastructure

/// The composition root: the only place that knows which concrete type implements each protocol. The UI gets its use
/// cases from here.
@MainActor
public final class PlainRoot {
    /// All the use cases for one account on one server.
    public struct UseCases: Sendable {
        /// The server's URL. The URL of the built-in server changes from run to run.
        public let address: String
        /// Nil when no one is signed in.
        public let accountID: String?
        /// A short hash that identifies the server and the account.
        public let origin: String

        /// After signing in, call `useCases(for:)` again to get the use cases for the new account.
        public let login: any LoginUseCase
        public let account: any AccountUseCase
        public let users: any UserUseCase
        public let items: any ItemUseCase
    }

    private let backend = ReferenceBackend()
    private let installation: Installation
    private var links: [ServerProfile: ServerLink] = [:]
    private var cachedUseCases: [ServerProfile: [String?: UseCases]] = [:]

    /// Nothing is opened or started until `useCases(for:)` is called.
    public init(_ installation: Installation) { self.installation = installation }

    /// Returns the use cases for the account that is now signed in to `server`. The use cases are bound to that account
    /// and never get another account's tokens, so call this method again after a login.
    public func useCases(for server: ServerProfile) throws(AppError) -> UseCases {
        let link = try link(to: server)
        let accountID = try link.session.accountID()
        let useCases = cachedUseCases[server]?[accountID] ?? build(for: accountID, on: link)
        cachedUseCases[server, default: [:]][accountID] = useCases
        return useCases
    }

    package func link(to server: ServerProfile) throws(AppError) -> ServerLink {
        if let link = links[server] { return link }
        let link = try ServerLink(server, speaking: backend, in: installation)
        links[server] = link
        return link
    }

    private func build(for accountID: String?, on link: ServerLink) -> UseCases {
        let signIn = PasswordSignIn(backend, api: link.anonymousAPI)
        let tokens = link.makeRefresher(for: accountID, renewingBy: signIn)
        let api = APIClient(
            client: link.client(of: link.configuration, tokens: tokens), backend: backend, hasAccount: accountID != nil)

        let auth = RemoteAuthRepository(
            api: api, endpoints: backend, method: signIn, files: link.session, refresher: tokens,
            cacheFolder: link.folders.readCache)
        let users = RemoteUserRepository(api: api, endpoints: backend, session: link.session)
        let items = CachedItemRepository(RemoteItemRepository(api: api), cache: link.readCache(of: accountID))

        return UseCases(
            address: link.configuration.url, accountID: accountID, origin: link.origin(of: accountID),
            login: DefaultLoginUseCase(auth: auth),
            account: DefaultAccountUseCase(auth: auth),
            users: DefaultUserUseCase(users: users),
            items: DefaultItemUseCase(items: items))
    }
}
