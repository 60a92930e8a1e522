public import Foundation
public import StrataDomain
public import StrataInfrastructure

/// What every server shares in one copy of the app: its folders, its secrets, its transport and its log.
@MainActor
public final class Installation {
    /// Starts the built-in server with its data in a folder, and tells its URL and the headers that it demands.
    public typealias BuiltInServer = (_ folder: String) throws(AppError) -> (url: String, headers: [String: Secret])

    /// Strata's own version, and the default for an app that gives none.
    public nonisolated static let version = "0.3.0"
    /// What the app is called, such as "Strata". Its folders and variables are named after it.
    package let name: String
    package let version: String
    package var userAgent: String { name.lowercased() + "/" + version }

    /// Set these before the first use case is asked for.
    public var activity: (any ActivityObserver)?
    /// Gets each line of the request log that is not about background work. The default drops them.
    public var echoLog: @Sendable (String) -> Void = { _ in }
    /// Called when the server with no URL is first used. The default is nil, for an app that has no such server.
    public var builtInServer: BuiltInServer?
    /// How requests are tried again. A test can give it another clock.
    public var retry = Retry()

    package let folders: Folders
    package let secrets: SecretStore
    package let transport: any HTTPTransport
    let logFile: LogFile
    var refreshers: [TokenRefresher] = []

    /// - Parameters:
    ///   - folders: By default those below `STRATA_HOME`, or its like for another name, if that is set, and otherwise the system's.
    ///   - subfolder: Keeps the files apart from those of another app that has the same folders.
    ///   - secrets: By default the system's keyring, unless `STRATA_HOME` is set.
    ///   - keyringPatience: How long the system's keyring may take to be unlocked.
    public init(
        name: String = "Strata", version: String = Installation.version,
        transport: any HTTPTransport, folders: Folders? = nil, subfolder: String? = nil, secrets: SecretStore? = nil,
        environment: [String: String] = ProcessInfo.processInfo.environment, keyringPatience: Duration = .seconds(3)
    ) {
        let home = environment[name.uppercased() + "_HOME"].flatMap { $0.isEmpty ? nil : Folders(root: $0) }
        let shared = folders ?? home ?? .system(for: name, environment: environment)
        self.name = name
        self.version = version
        self.transport = transport
        self.folders = subfolder.map(shared.appending) ?? shared
        self.secrets =
            secrets
            ?? (home == nil
                ? .system(for: name, environment: environment, patience: keyringPatience) : SecretStore(keyring: nil))
        logFile = LogFile(path: self.folders.state + "/\(name.lowercased()).log")
    }

    package var demoServerFolder: String { folders.data + "/demo-server" }

    /// Call it before the process ends. A refresh token may work only once, so ending during a refresh could lose the sign-in.
    public func finishRefreshes() async {
        for refresher in refreshers { await refresher.finish(within: .seconds(10)) }
    }
}
