import EngineData
public import EngineDomain
public import Foundation
package import StrataData
public import StrataDomain
public import StrataInfrastructure
public import StrataRoot
import StrataSyncSQLite

/// The composition root. A front end asks it for use cases. The files beside this one build each feature's part.
@MainActor
public final class Strata {
    /// The engine's version.
    public nonisolated static let version = Installation.version

    package let app: AppDefinition
    let installation: Installation
    private let replace: (inout UseCases) -> Void
    private var latest: [OfflineMode: UseCases] = [:]
    private var links: [ServerProfile: EngineLink] = [:]
    private var accounts: [ServerProfile: [String?: AccountLink]] = [:]

    /// - Parameters:
    ///   - folders: By default those below `NAME_HOME` if that is set, where NAME is the app's, and otherwise the system's.
    ///   - secrets: By default the system's keyring, unless `NAME_HOME` is set.
    ///   - keyringPatience: How long the system's keyring may take to be unlocked.
    ///   - replacing: Puts other use cases in place of the real ones, as in `{ $0.login = fake }`.
    public convenience init(
        _ app: AppDefinition,
        transport: any HTTPTransport, folders: Folders? = nil, secrets: SecretStore? = nil,
        environment: [String: String] = ProcessInfo.processInfo.environment,
        keyringPatience: Duration = .seconds(3), replacing: @escaping (inout UseCases) -> Void = { _ in }
    ) {
        self.init(
            app,
            in: Installation(
                name: app.name, version: app.version, transport: transport, folders: folders, secrets: secrets,
                environment: environment,
                keyringPatience: keyringPatience), replacing: replacing)
    }

    package init(
        _ app: AppDefinition, in installation: Installation, replacing: @escaping (inout UseCases) -> Void = { _ in }
    ) {
        self.app = app
        self.installation = installation
        replace = replacing
    }

    /// Set this and the next three before the first call of `useCases(for:mode:)`. An `EngineObserver` hears more.
    public var activity: (any ActivityObserver)? {
        get { installation.activity }
        set { installation.activity = newValue }
    }
    /// Gets a line for each request that is not background work, as for `--verbose`. The default drops them.
    public var echoLog: @Sendable (String) -> Void {
        get { installation.echoLog }
        set { installation.echoLog = newValue }
    }
    /// Starts the server for a profile that has no URL. With nil, the default, such a profile is not found.
    public var builtInServer: Installation.BuiltInServer? {
        get { installation.builtInServer }
        set { installation.builtInServer = newValue }
    }
    /// How a request is tried again after a passing failure.
    public var retry: Retry {
        get { installation.retry }
        set { installation.retry = newValue }
    }

    /// The use cases for whoever is signed in to `server` now. They are bound to that account, so ask again after a
    /// login: if another account signs in, they never get its tokens.
    public func useCases(for server: ServerProfile, mode: OfflineMode = .whenUnreachable) throws(AppError) -> UseCases {
        let account = try account(on: server)
        if let useCases = latest[mode], useCases.server == server, useCases.accountID == account.id { return useCases }
        var useCases = UseCases(Wiring(account: account, mode: mode))
        replace(&useCases)
        latest[mode] = useCases
        return useCases
    }

    /// For requests that belong to no use case. Their answers do not count as a sign that the server is there.
    package func anonymousAPI(for server: ServerProfile, mode: OfflineMode) throws(AppError) -> APIClient {
        let link = try account(on: server).link
        return mode == .always ? link.api(mode) : link.base.anonymousAPI
    }

    package var savedCopiesFolder: String { installation.folders.data + "/saved-copies" }

    /// Call it before the process ends. It gives a refresh that is under way a moment to store its tokens.
    public func close() async {
        await finishRefreshes()
        for account in accounts.values.flatMap(\.values) { account.database.close() }
    }

    /// A refresh token may work only once, so a process that ends during a refresh could lose the sign-in.
    public func finishRefreshes() async { await installation.finishRefreshes() }

    func account(on server: ServerProfile) throws(AppError) -> AccountLink {
        let link = if let link = links[server] { link } else { try EngineLink(server, in: self) }
        links[server] = link
        let id = try link.base.session.accountID()
        let account = accounts[server]?[id] ?? AccountLink(id: id, on: link)
        accounts[server, default: [:]][id] = account
        return account
    }
}
