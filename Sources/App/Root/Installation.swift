public import Foundation
public import StrataDomain
public import StrataInfrastructure

/// Holds the resources that all servers share in one installation of the app: folders, secrets, HTTP transport and log.
@MainActor
public final class Installation {
    /// Starts the built-in server with its data in `folder`. Returns its URL and the headers that it requires.
    public typealias BuiltInServer = (_ folder: String) throws(AppError) -> (url: String, headers: [String: Secret])

    /// The version of Strata. An app that passes no version to the initializer uses this one.
    public nonisolated static let version = "0.4.0"
    /// The app's name, such as "Strata". The app's folders and environment variables are named after it.
    package let name: String
    package let version: String
    package var userAgent: String { name.lowercased() + "/" + version }

    /// Set `activity`, `echoLog`, `builtInServer` and `retry` before you ask for the first use case.
    public var activity: (any ActivityObserver)?
    /// Receives each line of the request log, except for background requests. By default, the lines are ignored.
    public var echoLog: @Sendable (String) -> Void = { _ in }
    /// Called the first time that the built-in server is used. Leave it nil if the app has no built-in server.
    public var builtInServer: BuiltInServer?
    /// The retry policy for failed requests. A test can set one that uses a different clock.
    public var retry = Retry()

    package let folders: Folders
    package let secrets: SecretStore
    package let transport: any HTTPTransport
    let logFile: LogFile
    var refreshers: [TokenRefresher] = []

    /// - Parameters:
    ///   - folders: The default is the folders inside `STRATA_HOME` if that environment variable is set, and the
    ///     system's standard folders otherwise. The variable's name is `name` in upper case, followed by `_HOME`.
    ///   - subfolder: Separates this app's files from the files of another app that uses the same folders.
    ///   - secrets: The default is the system's keyring, unless `STRATA_HOME` is set.
    ///   - keyringPatience: How long to wait for the system's keyring to be unlocked.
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

    /// Waits for token refreshes that are in progress. Call this method before the process exits. A refresh token may
    /// work only once, so exiting during a refresh could lose the sign-in.
    public func finishRefreshes() async {
        for refresher in refreshers { await refresher.finish(within: .seconds(10)) }
    }
}
