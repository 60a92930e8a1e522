public import Foundation

/// A reply. Its body may hold tokens, so printing or dumping it shows only the status.
public struct HTTPResponse: Sendable, CustomStringConvertible, CustomReflectable {
    /// From a transport it may be any. It is middleware that turns a bad one into an error.
    public var status: HTTPStatus
    /// By lower-case name.
    public var headers: [String: String]
    /// After decompression. Empty if it went to the request's `destination` or `onBody`.
    public var body: Data
    /// Where it came from, after any redirects.
    public var address: Address?

    /// The names in `headers` must be in lower case already.
    public init(_ status: HTTPStatus, headers: [String: String] = [:], body: Data = Data()) {
        self.status = status
        self.headers = headers
        self.body = body
    }

    /// Only the status, as in `404 Not Found`.
    public var description: String { status.description }
    /// Has only the status, so that `dump` shows no headers or body.
    public var customMirror: Mirror { Mirror(self, children: ["status": status]) }

    /// The time on the server's own clock, which may disagree with this machine's.
    public var date: Date? { headers["date"].flatMap(Platform.httpDate) }

    /// How long the server asks the client to wait, from seconds or from a date.
    public func retryAfter(now: Date = Date()) -> Duration? {
        guard let text = headers["retry-after"] else { return nil }
        if !text.isEmpty, text.utf8.allSatisfy({ (0x30...0x39).contains($0) }) {
            return .seconds(Int32(text) ?? .max)
        }
        return Platform.httpDate(text).map { .seconds(max(0, $0.timeIntervalSince(date ?? now))) }
    }

    /// Takes one line of a reply's head. A status line begins a new head, as it does after a 100 Continue.
    package mutating func addHeadLine(_ line: String) {
        if line.utf8.starts(with: "HTTP/".utf8) {
            let code = line.utf8.drop { $0 != 0x20 }.dropFirst().prefix(3)
            self = HTTPResponse(HTTPStatus(String(code).flatMap { Int($0) } ?? 0))
        } else if let colon = line.utf8.firstIndex(of: UInt8(ascii: ":")) {
            var value = line.utf8[colon...].dropFirst().drop { $0 <= 0x20 }
            while value.last.map({ $0 <= 0x20 }) == true { value = value.dropLast() }
            let name = line[..<colon].lowercased()
            // These two are lists, which a server may spread over several lines.
            let earlier = name == "connection" || name == "upgrade" ? headers[name].map { $0 + ", " } : nil
            headers[name] = (earlier ?? "") + String(decoding: value, as: UTF8.self)
        }
    }
}
