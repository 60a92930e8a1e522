import Foundation

/// The scheme, host and port of a URL. Credentials and trust settings always belong to one origin.
public struct Origin: Hashable, Sendable, CustomStringConvertible {
    public let isSecure: Bool
    /// The host in lower case. An IPv6 address is in brackets.
    public let host: String
    public let port: Int
    /// True for `localhost`, `[::1]` and 127.x.x.x. Only the text of the host is checked, with no DNS lookup.
    public let isLoopback: Bool

    /// The default port is 443 for https and 80 for http.
    public init(isSecure: Bool, host: String, port: Int? = nil) {
        self.isSecure = isSecure
        self.host = host.lowercased()
        self.port = port ?? (isSecure ? 443 : 80)
        let octets = host.split(separator: ".", omittingEmptySubsequences: false).map { UInt8($0) }
        isLoopback =
            ["localhost", "[::1]"].contains(self.host)
            || octets.count == 4 && host.hasPrefix("127.") && !octets.contains(nil)
    }

    /// The host and the port. The port is left out if it is the scheme's default.
    public var authority: String { port == (isSecure ? 443 : 80) ? host : "\(host):\(port)" }
    /// For example `https://example.com:8443`, with no trailing slash.
    public var description: String { (isSecure ? "https://" : "http://") + authority }
}

/// An http or https URL. The URL is rebuilt from its parsed parts, so the origin that the app checks is always the
/// origin that it connects to.
public struct Address: Hashable, Sendable, CustomStringConvertible {
    public let origin: Origin
    /// The percent-encoded path and query.
    public let target: String

    init(origin: Origin, target: String) {
        self.origin = origin
        self.target = target
    }

    /// Returns nil unless `text` is an http or https URL with a host. Any user name, password and fragment are dropped.
    public init?(_ text: String, relativeTo base: Address? = nil) {
        guard
            let url = URL(
                string: Self.escapingInvalid(of: text), relativeTo: base.flatMap { URL(string: $0.description) }),
            let parts = URLComponents(url: url, resolvingAgainstBaseURL: true),
            let scheme = parts.scheme?.lowercased(), ["http", "https"].contains(scheme),
            let encodedHost = parts.encodedHost, !encodedHost.isEmpty,
            let host = encodedHost.contains("%" as Character) && !encodedHost.hasPrefix("[")
                ? Platform.asciiHost(encodedHost) : encodedHost
        else { return nil }
        origin = Origin(isSecure: scheme == "https", host: host, port: parts.port)
        let path = parts.percentEncodedPath
        target = (path.isEmpty ? "/" : path) + (parts.percentEncodedQuery.map { "?" + $0 } ?? "")
    }

    /// The full URL, including the query, which may contain a secret.
    public var description: String { origin.description + target }

    /// Percent-encodes the characters that a URL may not contain, and keeps existing escapes such as `%20`. Foundation
    /// would encode those escapes a second time.
    private static func escapingInvalid(of text: String) -> String {
        text.unicodeScalars.map { scalar in
            let isAllowed = scalar > " " && scalar < "\u{7F}" && !"\"<>\\^`{|}".unicodeScalars.contains(scalar)
            return isAllowed ? String(scalar) : String(scalar).percentEncoded
        }.joined()
    }

}
