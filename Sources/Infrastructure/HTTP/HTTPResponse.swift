public import Foundation

/// An HTTP response. The body may contain tokens, so printing or dumping a response shows only its status.
public struct HTTPResponse: Sendable, CustomStringConvertible, CustomReflectable {
    /// A transport returns any status. The `StatusCheck` middleware turns an error status into an error.
    public var status: HTTPStatus
    /// The dictionary keys are the header names in lower case.
    public var headers: [String: String]
    /// The decompressed body. Empty if the body went to the request's `destination` or `onBody`.
    public var body: Data
    /// The URL that the response came from, after any redirects.
    public var address: Address?

    /// The names in `headers` must already be in lower case.
    public init(_ status: HTTPStatus, headers: [String: String] = [:], body: Data = Data()) {
        self.status = status
        self.headers = headers
        self.body = body
    }

    public var description: String { status.description }
    /// The mirror has only the status, so that `dump` shows neither the headers nor the body.
    public var customMirror: Mirror { Mirror(self, children: ["status": status]) }

    /// The time on the server's clock, which may differ from this machine's clock.
    public var date: Date? { headers["date"].flatMap(Platform.httpDate) }

    /// Returns how long the server asks the client to wait. `Retry-After` may be a number of seconds or a date.
    public func retryAfter(now: Date = Date()) -> Duration? {
        guard let text = headers["retry-after"] else { return nil }
        if !text.isEmpty, text.utf8.allSatisfy({ (0x30...0x39).contains($0) }) {
            return .seconds(Int32(text) ?? .max)
        }
        return Platform.httpDate(text).map { .seconds(max(0, $0.timeIntervalSince(date ?? now))) }
    }

    /// Parses the status line or one header line. A new status line resets the response, which happens after a 100
    /// Continue.
    package mutating func addHeadLine(_ line: String) {
        if line.utf8.starts(with: "HTTP/".utf8) {
            let code = line.utf8.drop { $0 != 0x20 }.dropFirst().prefix(3)
            self = HTTPResponse(HTTPStatus(String(code).flatMap { Int($0) } ?? 0))
        } else if let colon = line.utf8.firstIndex(of: UInt8(ascii: ":")) {
            var value = line.utf8[colon...].dropFirst().drop { $0 <= 0x20 }
            while value.last.map({ $0 <= 0x20 }) == true { value = value.dropLast() }
            let name = line[..<colon].lowercased()
            // These two headers are lists, which a server may split over several lines.
            let earlier = name == "connection" || name == "upgrade" ? headers[name].map { $0 + ", " } : nil
            headers[name] = (earlier ?? "") + String(decoding: value, as: UTF8.self)
        }
    }
}
