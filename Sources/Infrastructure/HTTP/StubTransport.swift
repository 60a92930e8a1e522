import Foundation

/// A transport for tests and previews. It returns prepared responses and records every request.
public actor StubTransport: HTTPTransport {
    /// The result of one request: a response to return, or an error to throw.
    public typealias Reply = Result<HTTPResponse, NetworkError>

    private var table: [String: [Reply]]
    /// Every request so far, oldest first, including requests that are not in the table.
    public private(set) var requests: [HTTPRequest] = []

    /// Each dictionary key is a method and a path, such as `GET /users/me`. The replies for that key are returned in
    /// sequence, and the last one repeats.
    public init(_ table: [String: [Reply]]) { self.table = table }

    /// Ignores the query when it looks up the request. A request that is not in the table gets a 404.
    public func send(_ request: HTTPRequest) throws(NetworkError) -> HTTPResponse {
        requests.append(request)
        let key = "\(request.method.rawValue) \(request.address.target.prefix { $0 != "?" })"
        guard let replies = table[key], let reply = replies.first else { return HTTPResponse(404) }
        if replies.count > 1 { table[key]?.removeFirst() }
        return try reply.get()
    }
}

extension StubTransport.Reply {
    /// A response with any status, including an error status. Write the header names in lower case.
    public static func status(_ code: Int, _ body: String = "", headers: [String: String] = [:]) -> Self {
        .success(HTTPResponse(HTTPStatus(code), headers: headers, body: Data(body.utf8)))
    }

    /// A failure with no response. `afterSending` means that the server may have acted on the request.
    public static func failing(_ failure: NetworkError.TransportFailure, afterSending: Bool = false) -> Self {
        .failure(NetworkError(.transport(failure), mayHaveBeenSaved: afterSending))
    }
}
