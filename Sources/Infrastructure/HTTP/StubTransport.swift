import Foundation

/// A transport for tests and previews, which replies from a table and remembers what it was asked.
public actor StubTransport: HTTPTransport {
    /// What one request gets: a response, or an error to throw.
    public typealias Reply = Result<HTTPResponse, NetworkError>

    private var table: [String: [Reply]]
    /// Every request so far, oldest first, also those that the table has no reply for.
    public private(set) var requests: [HTTPRequest] = []

    /// A key is a method and a path, as in `GET /users/me`. Its replies are given in turn, and the last one repeats.
    public init(_ table: [String: [Reply]]) { self.table = table }

    /// The query plays no part in the match. A request that is not in the table gets a 404.
    public func send(_ request: HTTPRequest) throws(NetworkError) -> HTTPResponse {
        requests.append(request)
        let key = "\(request.method.rawValue) \(request.address.target.prefix { $0 != "?" })"
        guard let replies = table[key], let reply = replies.first else { return HTTPResponse(404) }
        if replies.count > 1 { table[key]?.removeFirst() }
        return try reply.get()
    }
}

extension StubTransport.Reply {
    /// A response with this status, also one that is no success. Give the headers' names in lower case.
    public static func status(_ code: Int, _ body: String = "", headers: [String: String] = [:]) -> Self {
        .success(HTTPResponse(HTTPStatus(code), headers: headers, body: Data(body.utf8)))
    }

    /// A failure with no response. `afterSending` means that the server may have acted on the request.
    public static func failing(_ failure: NetworkError.TransportFailure, afterSending: Bool = false) -> Self {
        .failure(NetworkError(.transport(failure), mayHaveBeenSaved: afterSending))
    }
}
