import DataLayer
public import Domain
public import Foundation
public import Infrastructure

/// The composition root: the one place that knows every implementation. A front end asks it for use cases.
@MainActor
public final class Strata: UseCaseProvider {
    /// Starts the built-in server with its data in a folder, and tells its URL and the headers that it demands.
    public typealias BuiltInServer = (_ folder: String) throws(AppError) -> (url: String, headers: [String: Secret])

    public nonisolated static let version = "0.1.0"

    /// The APIs that this build speaks. Add yours here; the first is the default.
    private static let dialects: [Dialect] = [.reference, .django]

    public let servers: any ServersUseCase
    public let failures: any FailureLog
    public var demoServerFolder: String { folders.data + "/demo-server" }
    public var stateFolder: String { folders.state }

    /// Hears of the user's requests and of long jobs. Set these before the first call of `useCases(for:)`.
    public var activity: (any ActivityObserver)?
    public var echoLog: @Sendable (String) -> Void = { _ in }
    public var builtInServer: BuiltInServer?
    public var retry = Retry()

    private let folders: Folders
    private let secrets: SecretStore
    private let transport: any HTTPTransport
    private let logFile: LogFile
    private var links: [ServerProfile: ServerLink] = [:]
    private var opened:
        [ServerProfile: (useCases: UseCases, finishRefresh: @Sendable () async -> Void, close: @Sendable () -> Void)] =
            [:]

    /// `keyringPatience` is how long a locked keyring may take to be unlocked.
    public init(
        transport: any HTTPTransport, environment: [String: String] = ProcessInfo.processInfo.environment,
        keyringPatience: Duration = .seconds(3)
    ) {
        self.transport = transport
        folders = Folders(environment: environment, home: URL.homeDirectory.path)
        secrets = SecretStore(
            keyring: folders.isSelfContained ? nil : Keyring(environment: environment, patience: keyringPatience))
        logFile = LogFile(path: folders.state + "/strata.log")
        failures = FailureFile(folders: folders)
        let names = Self.dialects.map(\.name)
        servers = NamedServers(
            repository: ServerConfigurationFile(folders: folders, secrets: secrets, dialects: names), dialects: names)
    }

    public func useCases(for server: ServerProfile) throws(AppError) -> UseCases {
        let link = try link(to: server)
        let accountID = try link.accountID()
        if let current = opened[server], current.useCases.accountID == accountID { return current.useCases }
        let made = link.useCases(
            accountID: accountID, transport: transport, retry: retry, log: RequestLog(file: logFile, echo: echoLog),
            activity: activity)
        opened[server] = made
        return made.useCases
    }

    /// Call it before the process ends. It gives a refresh that is under way a moment to store its tokens.
    public func close() async {
        await finishRefreshes()
        for each in opened.values { each.close() }
    }

    /// A refresh token may work only once, so a process that ends during a refresh could lose the sign-in.
    public func finishRefreshes() async {
        for each in opened.values { await each.finishRefresh() }
    }

    private func link(to server: ServerProfile) throws(AppError) -> ServerLink {
        if let link = links[server] { return link }
        let faults = server.faults(dialects: servers.dialects)
        guard faults.isEmpty, let dialect = Self.dialects.first(where: { $0.name == server.dialect }) else {
            throw .invalidInput(faults)
        }
        let builtIn = server.url == nil ? try builtInServer?(demoServerFolder) : nil
        guard var configuration = (server.url ?? builtIn?.url).flatMap(ServerConfiguration.init(url:)) else {
            throw .notFound(.server(server.name))
        }
        configuration.headers = ["Accept": "application/json", "User-Agent": "strata/\(Self.version)"]
        configuration.trust = Trust(
            authorityFile: server.authorityFile, pin: server.pinnedDigest, allowsHTTP: server.allowsHTTP)
        let link = ServerLink(
            server: server, configuration: configuration, dialect: dialect, folders: folders, secrets: secrets,
            headers: builtIn?.headers ?? [:])
        links[server] = link
        return link
    }
}
