import Foundation

/// A scheme, host and port: the unit that credentials and trust belong to.
public struct Origin: Hashable, Sendable, CustomStringConvertible {
    /// True for https.
    public let isSecure: Bool
    /// In lower case, and with brackets around an IPv6 address.
    public let host: String
    /// Always set, also where the URL names none.
    public let port: Int
    /// True for `localhost`, `[::1]` and 127.x.x.x. It goes by the spelling, and looks nothing up.
    public let isLoopback: Bool

    /// With no port, it is 443 for https and 80 for http.
    public init(isSecure: Bool, host: String, port: Int? = nil) {
        self.isSecure = isSecure
        self.host = host.lowercased()
        self.port = port ?? (isSecure ? 443 : 80)
        let octets = host.split(separator: ".", omittingEmptySubsequences: false).map { UInt8($0) }
        isLoopback =
            ["localhost", "[::1]"].contains(self.host)
            || octets.count == 4 && host.hasPrefix("127.") && !octets.contains(nil)
    }

    /// The host, with the port unless that is the scheme's default.
    public var authority: String { port == (isSecure ? 443 : 80) ? host : "\(host):\(port)" }
    /// Such as `https://example.com:8443`, with no slash at its end.
    public var description: String { (isSecure ? "https://" : "http://") + authority }
}

/// An http or https URL. It is rebuilt from its parts, so the origin that is checked is the one that is contacted.
public struct Address: Hashable, Sendable, CustomStringConvertible {
    /// Where a request for it goes.
    public let origin: Origin
    /// The path and the query, escaped.
    public let target: String

    init(origin: Origin, target: String) {
        self.origin = origin
        self.target = target
    }

    /// Nil unless it is an http or https URL with a host. A user, a password and a fragment are dropped.
    public init?(_ text: String, relativeTo base: Address? = nil) {
        guard
            let url = URL(
                string: Self.escapingTheRest(of: text), relativeTo: base.flatMap { URL(string: $0.description) }),
            let parts = URLComponents(url: url, resolvingAgainstBaseURL: true),
            let scheme = parts.scheme?.lowercased(), ["http", "https"].contains(scheme),
            let spelled = parts.encodedHost, !spelled.isEmpty,
            let host = spelled.contains("%" as Character) && !spelled.hasPrefix("[")
                ? Platform.asciiHost(spelled) : spelled
        else { return nil }
        origin = Origin(isSecure: scheme == "https", host: host, port: parts.port)
        let path = parts.percentEncodedPath
        target = (path.isEmpty ? "/" : path) + (parts.percentEncodedQuery.map { "?" + $0 } ?? "")
    }

    /// The whole URL. It includes the query, which may hold a secret.
    public var description: String { origin.description + target }

    /// Escapes what a URL may not hold, and leaves escapes alone. Foundation would escape those a second time.
    private static func escapingTheRest(of text: String) -> String {
        text.unicodeScalars.map { scalar in
            let isAllowed = scalar > " " && scalar < "\u{7F}" && !"\"<>\\^`{|}".unicodeScalars.contains(scalar)
            return isAllowed ? String(scalar) : String(scalar).percentEncoded
        }.joined()
    }

}
