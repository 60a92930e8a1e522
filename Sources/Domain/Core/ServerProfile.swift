import Foundation

/// A server that the user can talk to.
public struct ServerProfile: Hashable, Sendable {
    /// The built-in server has this name, whatever port it gets.
    public static let demo = ServerProfile(name: "demo", url: nil)

    /// What the user calls it. Tokens belong to `identity`, and not to this.
    public var name: String
    /// With the base path. It is nil for the built-in server.
    public var url: String?
    /// The name of the backend that speaks its API.
    public var api: String
    /// How to connect, by the setting's name. Only Data knows what they mean, and checks them.
    public var settings: [String: String]
    /// Extra headers for each request. Their values are secrets, and stay in Data.
    public var headerNames: [String]

    /// Checks nothing. Ask `hasUsableURL` about a URL that a user gave.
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

    /// The server that a URL stands for or, with nil or its name, the built-in one.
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

    /// A password in a URL would end up in logs and in the configuration, so none is accepted.
    public var hasUsableURL: Bool {
        guard let url else { return true }
        guard let parts = URLComponents(string: url) else { return false }
        return ["http", "https"].contains(parts.scheme?.lowercased()) && parts.host?.isEmpty == false
            && parts.user == nil && parts.query == nil && parts.fragment == nil
            && (1...65_535).contains(parts.port ?? 1)
    }

    /// What tokens and unsent writes belong to: the URL, however it is spelled, and never the name.
    public var identity: String {
        guard let url, let parts = URLComponents(string: url), let scheme = parts.scheme?.lowercased() else {
            return Self.demo.name
        }
        let path = parts.percentEncodedPath.split(separator: "/").joined(separator: "/")
        return "\(scheme)://\(parts.host?.lowercased() ?? ""):\(parts.port ?? (scheme == "https" ? 443 : 80))/\(path)"
    }
}
