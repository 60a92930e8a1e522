/// The four folders where an app keeps its files.
public struct Folders: Equatable, Sendable {
    /// Holds the user's settings.
    public let config: String
    /// Holds data that must not be lost, such as sign-ins.
    public let data: String
    /// Holds what the app records about its own runs, such as the log.
    public let state: String
    /// Holds data that can be fetched again.
    public let cache: String

    /// The paths must not end in a slash. No folder is created.
    public init(config: String, data: String, state: String, cache: String) {
        self.config = config
        self.data = data
        self.state = state
        self.cache = cache
    }

    /// Uses four subfolders of `root`.
    public init(root: String) {
        self.init(config: root + "/config", data: root + "/data", state: root + "/state", cache: root + "/cache")
    }

    /// Returns the subfolder called `name` of each of the four folders.
    public func appending(_ name: String) -> Folders {
        Folders(
            config: "\(config)/\(name)", data: "\(data)/\(name)", state: "\(state)/\(name)", cache: "\(cache)/\(name)")
    }

    /// Returns the XDG folders on Linux, and Application Support and Caches on Apple's platforms.
    public static func system(for app: String = "Strata", environment: [String: String]) -> Folders {
        Platform.folders(for: app, environment: environment)
    }
}
