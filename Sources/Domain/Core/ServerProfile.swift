import Foundation

/// The name, URL and connection settings of a server that the app can use.
public struct ServerProfile: Hashable, Sendable {
    /// The built-in demo server. The profile has no URL, because the server's port changes from run to run.
    public static let demo = ServerProfile(name: "demo", url: nil)

    /// The name that the user sees. Tokens are stored under `identity`, not under this name.
    public var name: String
    /// The URL, including the base path. Nil for the built-in server.
    public var url: String?
    /// The name of the `Backend` that implements this server's API.
    public var api: String
    /// The connection settings, by name. Only the Data layer interprets and validates them.
    public var settings: [String: String]
    /// The names of extra headers to send with each request. The values are secrets, so they stay in the Data layer.
    public var headerNames: [String]

    /// The initializer does not validate. Check `hasUsableURL` if the user entered the URL.
    public init(
        name: String, url: String?, api: String = "reference", settings: [String: String] = [:],
        headerNames: [String] = []
    ) {
        self.name = name
        self.url = url
        self.api = api
        self.settings = settings
        self.headerNames = headerNames
    }

    /// Returns the profile for a URL, or the built-in server if `choice` is nil or "demo".
    /// - Throws: `notFound` for any other name, and `invalidInput` for a URL that cannot be used.
    public static func unnamed(_ choice: String?) throws(AppError) -> ServerProfile {
        guard let choice, choice != demo.name else { return demo }
        guard choice.contains(":" as Character) || choice.contains("/" as Character) else {
            throw .notFound(.server(choice))
        }
        let host = choice.split(separator: "/").dropFirst().first.map(String.init)
        let server = ServerProfile(name: host ?? choice, url: choice)
        try validate { $0.require(server.hasUsableURL, "url", else: .notAURL) }
        return server
    }

    /// Whether the URL is a valid http or https URL without credentials, a query or a fragment. Credentials are
    /// rejected because a password in a URL would appear in logs and in the configuration.
    public var hasUsableURL: Bool {
        guard let url else { return true }
        guard let parts = URLComponents(string: url) else { return false }
        return ["http", "https"].contains(parts.scheme?.lowercased()) && parts.host?.isEmpty == false
            && parts.user == nil && parts.query == nil && parts.fragment == nil
            && (1...65_535).contains(parts.port ?? 1)
    }

    /// The normalized URL, which is the same for different ways to write one address. Tokens and other stored data
    /// belong to this identity, never to the server's name.
    public var identity: String {
        guard let url, let parts = URLComponents(string: url), let scheme = parts.scheme?.lowercased() else {
            return Self.demo.name
        }
        let path = parts.percentEncodedPath.split(separator: "/").joined(separator: "/")
        return "\(scheme)://\(parts.host?.lowercased() ?? ""):\(parts.port ?? (scheme == "https" ? 443 : 80))/\(path)"
    }
}
