/// Where an app keeps its files.
public struct Folders: Equatable, Sendable {
    /// For the user's settings.
    public let config: String
    /// For what must not be lost, such as sign-ins.
    public let data: String
    /// For what the app notes about its own runs, such as the log.
    public let state: String
    /// What is here can be fetched again.
    public let cache: String

    /// Takes paths with no slash at the end, and creates no folder.
    public init(config: String, data: String, state: String, cache: String) {
        self.config = config
        self.data = data
        self.state = state
        self.cache = cache
    }

    /// Four folders below one.
    public init(root: String) {
        self.init(config: root + "/config", data: root + "/data", state: root + "/state", cache: root + "/cache")
    }

    /// A folder with this name in each of the four.
    public func appending(_ name: String) -> Folders {
        Folders(
            config: "\(config)/\(name)", data: "\(data)/\(name)", state: "\(state)/\(name)", cache: "\(cache)/\(name)")
    }

    /// The XDG folders on Linux, and Application Support and Caches on Apple's platforms.
    public static func system(for app: String = "Strata", environment: [String: String]) -> Folders {
        Platform.folders(for: app, environment: environment)
    }
}
