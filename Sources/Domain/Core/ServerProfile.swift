import Foundation

/// A server that the user can talk to, and how far to trust it.
public struct ServerProfile: Hashable, Sendable {
    /// The built-in server has this name, whatever port it gets.
    public static let demoName = "demo"

    public var name: String
    /// With the base path. It is nil for the built-in server.
    public var url: String?
    public var dialect: String
    public var authorityFile: String?
    public var pin: String?
    public var allowsHTTP: Bool
    /// Extra headers for each request. Their values are secrets, and stay in Data.
    public var headerNames: [String]

    public init(
        name: String, url: String?, dialect: String, authorityFile: String? = nil, pin: String? = nil,
        allowsHTTP: Bool = false, headerNames: [String] = []
    ) {
        self.name = name
        self.url = url
        self.dialect = dialect
        self.authorityFile = authorityFile
        self.pin = pin
        self.allowsHTTP = allowsHTTP
        self.headerNames = headerNames
    }

    /// Everything that is wrong with the profile, apart from its name.
    public func faults(dialects: [String]) -> [FieldError] {
        var form = Validation()
        form.require(url.map(Self.isServerURL) ?? true, .url, else: .notAURL)
        form.require(dialects.contains(dialect), Field("api"), else: .notOneOf(dialects))
        form.require(pin == nil || pinnedDigest != nil, Field("pin"), else: .notAPin)
        form.require(headerNames.allSatisfy(Self.isName), Field("header"), else: .notAHeader)
        return form.errors
    }

    /// The SHA-256 digest of the pinned public key, which may be written in hex or, as curl does, in base64.
    public var pinnedDigest: [UInt8]? {
        guard let pin else { return nil }
        let digits = pin.filter { $0 != ":" }.map(\.hexDigitValue)
        if digits.count == 64, case let values = digits.compactMap({ $0 }), values.count == 64 {
            return stride(from: 0, to: 64, by: 2).map { UInt8(values[$0] * 16 + values[$0 + 1]) }
        }
        let bytes = Data(base64Encoded: String(pin.trimmingPrefix("sha256//")))
        return bytes?.count == 32 ? bytes.map(Array.init) : nil
    }

    static func isName(_ text: String) -> Bool {
        text.first.map { $0.isLetter || $0.isNumber } == true && text.count <= 64
            && text.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || "-_.".contains($0)) }
    }

    /// A password in a URL would end up in logs and in the configuration, so none is accepted.
    private static func isServerURL(_ text: String) -> Bool {
        guard let url = URLComponents(string: text) else { return false }
        return ["http", "https"].contains(url.scheme?.lowercased()) && url.host?.isEmpty == false
            && url.user == nil && url.query == nil && url.fragment == nil && (1...65_535).contains(url.port ?? 1)
    }
}

/// The user's named servers, and the one that is used when none is asked for.
public struct ServerList: Equatable, Sendable {
    public var servers: [ServerProfile]
    public var current: String?

    public init(servers: [ServerProfile] = [], current: String? = nil) {
        self.servers = servers
        self.current = current
    }
}

/// The configuration, and what is stored for each server in it.
public protocol ServerRepository: Sendable {
    func list() throws(AppError) -> ServerList
    /// Changes the list under a lock. A configuration that cannot be read is never overwritten.
    func update(_ change: (inout ServerList) throws(AppError) -> Void) throws(AppError)
    func setHeader(_ name: String, to value: Password, for server: ServerProfile) throws(AppError)
    /// Runs `work` while no process can add a write for any of the server's accounts.
    func withoutWriters(to server: ServerProfile, _ work: () throws(AppError) -> Void) throws(AppError)
    /// Counts the unsent writes of all the server's accounts.
    func unsentCount(for server: ServerProfile) throws(AppError) -> Int
    /// Removes the server's secret headers and, unless another name shares its URL, its sign-in and stored copies.
    func erase(_ server: ServerProfile, isShared: Bool) throws(AppError)
}
