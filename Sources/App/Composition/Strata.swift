package import DataLayer
public import Domain
public import Foundation
public import Infrastructure

/// The composition root. A front end asks it for use cases. The files beside this one build each feature's part.
@MainActor
public final class Strata {
    /// Starts the built-in server with its data in a folder, and tells its URL and the headers that it demands.
    public typealias BuiltInServer = (_ folder: String) throws(AppError) -> (url: String, headers: [String: Secret])

    public nonisolated static let version = "0.2.0"

    nonisolated static let userAgent = "strata/" + version
    /// The APIs that this build speaks. The first is the default.
    nonisolated static let backends: [any AuthEndpoints & RecordEndpoints] = [
        ReferenceBackend(),
        DjangoBackend(),
        PocketBaseBackend(),
    ]

    /// Set these before the first call of `useCases(for:)`.
    public var activity: (any ActivityObserver)?
    public var echoLog: @Sendable (String) -> Void = { _ in }
    public var builtInServer: BuiltInServer?
    public var retry = Retry()

    package let folders: Folders
    let secrets: SecretStore
    let transport: any HTTPTransport
    let logFile: LogFile
    private let replace: (inout UseCases) -> Void
    private var latest: [OfflineMode: UseCases] = [:]
    private var links: [ServerProfile: ServerLink] = [:]
    private var accounts: [ServerProfile: [String?: AccountLink]] = [:]

    /// - Parameters:
    ///   - folders: By default those below `STRATA_HOME` if that is set, and otherwise the system's.
    ///   - secrets: By default the system's keyring, unless `STRATA_HOME` is set.
    ///   - keyringPatience: How long the system's keyring may take to be unlocked.
    ///   - replacing: Puts other use cases in place of the real ones, as in `{ $0.login = fake }`.
    public init(
        transport: any HTTPTransport, folders: Folders? = nil, secrets: SecretStore? = nil,
        environment: [String: String] = ProcessInfo.processInfo.environment,
        keyringPatience: Duration = .seconds(3), replacing: @escaping (inout UseCases) -> Void = { _ in }
    ) {
        let home = environment["STRATA_HOME"].flatMap { $0.isEmpty ? nil : Folders(root: $0) }
        self.transport = transport
        self.folders = folders ?? home ?? .system(environment: environment)
        self.secrets =
            secrets
            ?? (home == nil ? .system(environment: environment, patience: keyringPatience) : SecretStore(keyring: nil))
        replace = replacing
        logFile = LogFile(path: self.folders.state + "/strata.log")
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

    /// For requests that belong to no use case.
    package func api(for server: ServerProfile, mode: OfflineMode) throws(AppError) -> APIClient {
        try account(on: server).api(mode)
    }

    package var demoServerFolder: String { folders.data + "/demo-server" }
    package var savedCopiesFolder: String { folders.data + "/saved-copies" }

    /// Call it before the process ends. It gives a refresh that is under way a moment to store its tokens.
    public func close() async {
        await finishRefreshes()
        for account in accounts.values.flatMap(\.values) { account.database.close() }
    }

    /// A refresh token may work only once, so a process that ends during a refresh could lose the sign-in.
    public func finishRefreshes() async {
        for account in accounts.values.flatMap(\.values) { await account.refresher.finish(within: .seconds(10)) }
    }

    private func account(on server: ServerProfile) throws(AppError) -> AccountLink {
        let link = if let link = links[server] { link } else { try ServerLink(server, in: self) }
        links[server] = link
        let id = try link.session.accountID()
        let account = accounts[server]?[id] ?? AccountLink(id: id, on: link)
        accounts[server, default: [:]][id] = account
        return account
    }
}
