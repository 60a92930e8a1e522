import EngineData
public import EngineDomain
public import Foundation
package import StrataData
public import StrataDomain
public import StrataInfrastructure
public import StrataRoot
import StrataSyncSQLite

/// The composition root. A front end asks it for use cases. The other files in this folder build the use cases of each
/// feature.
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
    ///   - folders: By default, the folders below `NAME_HOME` if that variable is set (NAME is the app's name), and
    ///     otherwise the system's standard folders.
    ///   - secrets: By default the system's keyring, unless `NAME_HOME` is set.
    ///   - keyringPatience: How long to wait for the system's keyring to be unlocked.
    ///   - replacing: Replaces some of the real use cases, as in `{ $0.login = fake }`.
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

    /// Receives progress and retry events. An observer that conforms to `EngineObserver` receives the engine's events
    /// too.
    ///
    /// Set this property, `echoLog`, `builtInServer` and `retry` before the first call of `useCases(for:mode:)`.
    public var activity: (any ActivityObserver)? {
        get { installation.activity }
        set { installation.activity = newValue }
    }
    /// Receives a log line for each request that is not background work, as `--verbose` shows. The default drops the
    /// lines.
    public var echoLog: @Sendable (String) -> Void {
        get { installation.echoLog }
        set { installation.echoLog = newValue }
    }
    /// Starts the server for a profile that has no URL. If this is nil (the default), such a profile is reported as not
    /// found.
    public var builtInServer: Installation.BuiltInServer? {
        get { installation.builtInServer }
        set { installation.builtInServer = newValue }
    }
    /// How a request is retried after a temporary failure.
    public var retry: Retry {
        get { installation.retry }
        set { installation.retry = newValue }
    }

    /// Returns the use cases for the account that is signed in to `server` now. They are bound to that account, so call
    /// this again after a login: the old use cases never get the tokens of another account.
    public func useCases(for server: ServerProfile, mode: OfflineMode = .whenUnreachable) throws(AppError) -> UseCases {
        let account = try account(on: server)
        if let useCases = latest[mode], useCases.server == server, useCases.accountID == account.id { return useCases }
        var useCases = UseCases(Wiring(account: account, mode: mode))
        replace(&useCases)
        latest[mode] = useCases
        return useCases
    }

    /// A client without a token, for requests that belong to no use case. Its responses do not affect whether the
    /// server counts as reachable.
    package func anonymousAPI(for server: ServerProfile, mode: OfflineMode) throws(AppError) -> APIClient {
        let link = try account(on: server).link
        return mode == .always ? link.api(mode) : link.base.anonymousAPI
    }

    package var savedCopiesFolder: String { installation.folders.data + "/saved-copies" }

    /// Call this before the process ends. It waits briefly for a running token refresh to store its tokens, and closes
    /// the databases.
    public func close() async {
        await finishRefreshes()
        for account in accounts.values.flatMap(\.values) { account.database.close() }
    }

    /// Waits for running token refreshes. A refresh token may work only once, so a process that ends during a refresh
    /// could lose the sign-in.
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
