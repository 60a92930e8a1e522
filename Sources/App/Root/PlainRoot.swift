import StrataData
public import StrataDomain
import StrataInfrastructure

/// The composition root: the one place that knows which type stands behind each protocol. A front end asks it for use cases.
@MainActor
public final class PlainRoot {
    /// Every use case for one account on one server.
    public struct UseCases: Sendable {
        /// The server's URL, which for the built-in one differs from run to run.
        public let address: String
        /// Nil when no one is signed in.
        public let accountID: String?
        /// A short mark of the server and the account.
        public let origin: String

        /// Signs in. Ask the root for the use cases again afterwards.
        public let login: any LoginUseCase
        /// Follows the sign-in, registers, changes the password and signs out.
        public let account: any AccountUseCase
        /// Shows profiles, and edits the account's own.
        public let users: any UserUseCase
        public let items: any ItemUseCase
    }

    private let backend = ReferenceBackend()
    private let installation: Installation
    private var links: [ServerProfile: ServerLink] = [:]
    private var built: [ServerProfile: [String?: UseCases]] = [:]

    /// Nothing is opened or started until use cases are asked for.
    public init(_ installation: Installation) { self.installation = installation }

    /// The use cases for whoever is signed in to `server` now. They are bound to that account, so ask again after a
    /// login: if another account signs in, they never get its tokens.
    public func useCases(for server: ServerProfile) throws(AppError) -> UseCases {
        let link = try link(to: server)
        let accountID = try link.session.accountID()
        let useCases = built[server]?[accountID] ?? build(for: accountID, on: link)
        built[server, default: [:]][accountID] = useCases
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
