import BareCurl
import Foundation
import FoundationNetworking
import StrataInfrastructure

/// Many small requests through each client, and one large one through Strata's.
enum Requests {

    /// The token never expires during a run, so nothing is ever replaced.
    struct FixedToken: TokenStore {
        let token: String

        func tokens() -> Tokens? { Tokens(access: Secret(token), refresh: Secret("")) }
        func replace(_ old: Tokens, with new: Tokens?) -> Tokens? { nil }
        func lockForRefresh() throws(StorageError) -> FileLock { throw StorageError(.other, path: "the token expired") }
    }

    struct Silent: HTTPObserver {
        func observe(_ event: HTTPEvent, of request: HTTPRequest) {}
    }

    static func rate(of client: String, url: String, count: Int, width: Int) async throws -> Double {
        let token = ProcessInfo.processInfo.environment["TOKEN"] ?? ""
        let get = try client == "strata" ? strata(url, token) : urlSession(url, token, width: width)
        let time = try await ContinuousClock().measure {
            if client == "libcurl" {
                guard bare_curl(url, "Authorization: Bearer " + token, Int32(count), Int32(width)) == count else {
                    throw Failed()
                }
                return
            }
            try await withThrowingDiscardingTaskGroup { group in
                for _ in 0..<width { group.addTask { for _ in 0..<count / width { try await get() } } }
            }
        }
        return Double(count) / (time / .seconds(1))
    }

    /// Every middleware that the app has, the log file included.
    private static func strata(_ url: String, _ token: String) throws -> @Sendable () async throws -> Void {
        guard let server = ServerConfiguration(url: url) else { throw Failed() }
        let middleware = [any HTTPMiddleware].standard(
            tokens: TokenRefresher(store: FixedToken(token: token)) { $0 },
            secretHeaders: SecretHeaders(for: server.origin) { [:] },
            observers: [Silent()], log: RequestLog(file: LogFile(path: "bench.log")))
        let client = HTTPClient(configuration: server, transport: CurlTransport(), middleware: middleware)
        return { _ = try await client.call(Endpoint<Data>(.get, []) { $0.body }).fire() }
    }

    private static func urlSession(_ url: String, _ token: String, width: Int) throws
        -> @Sendable () async throws -> Void
    {
        guard var request = URL(string: url).map({ URLRequest(url: $0) }) else { throw Failed() }
        request.setValue("Bearer " + token, forHTTPHeaderField: "Authorization")
        let configuration = URLSessionConfiguration.ephemeral
        (configuration.urlCache, configuration.httpMaximumConnectionsPerHost) = (nil, width)
        let session = URLSession(configuration: configuration)
        return { [request] in
            guard (try await session.data(for: request).1 as? HTTPURLResponse)?.statusCode == 200 else {
                throw Failed()
            }
        }
    }

    static func transfer(_ path: String, to url: String) async throws {
        guard let address = Address(url), let size = try OpenFile(reading: path).size else { throw Failed() }
        var request = HTTPRequest(.post, address)
        request.body = .multipart(
            [:], fileField: "image", fileName: "big", mediaType: "image/png", path: path, size: size)
        (request.destination, request.replyLimit) = (path + ".back", .max)
        _ = try await CurlTransport().behind(.standard(tokens: nil)).send(request)
        guard try OpenFile(reading: path + ".back").size == request.body?.size else { throw Failed() }
    }
}
