import Foundation
import StrataSync

#if canImport(FoundationNetworking)
    import FoundationNetworking
#endif

/// The app's own API client, on plain `URLSession`. All that it knows about the sync library is `RemoteError`.
package struct GiteaClient: Sendable {
    private static let httpDates = {
        let formatter = DateFormatter()
        formatter.locale = Locale(identifier: "en_US_POSIX")
        formatter.dateFormat = "EEE, dd MMM yyyy HH:mm:ss zzz"
        return formatter
    }()

    /// Such as `https://gitea.example.com/api/v1/repos/OWNER/NAME`.
    private let repository: URL
    private let token: String
    private let session = URLSession(configuration: .ephemeral)

    package init(repository: URL, token: String) {
        self.repository = repository
        self.token = token
    }

    /// Returns nil for a 404.
    func find<Reply: Decodable>(_ path: String) async throws -> Reply? {
        do { return try await send("GET", path) } catch RemoteError.status(404, _) { return nil }
    }

    func send<Reply: Decodable>(_ method: String, _ path: String, json: [String: Any]? = nil) async throws -> Reply {
        let body = try json.map { try JSONSerialization.data(withJSONObject: $0) }
        return try JSONDecoder().decode(Reply.self, from: try await request(method, path, body: body).data)
    }

    func delete(_ path: String) async throws { _ = try await request("DELETE", path) }

    /// Gitea may return fewer rows than were asked for, so only an empty page or the total shows that a list has ended.
    func page<Row: Decodable>(_ number: Int, of path: String, _ query: [String: String] = [:]) async throws -> (
        rows: [Row], hasMore: Bool, serverTime: Date?
    ) {
        let (data, response) = try await request(
            "GET", path, query.merging(["page": "\(number)", "limit": "50"]) { $1 })
        let rows = try JSONDecoder().decode([Row].self, from: data)
        let total = response.value(forHTTPHeaderField: "X-Total-Count").flatMap { Int($0) } ?? .max
        let time = response.value(forHTTPHeaderField: "Date").flatMap(Self.httpDates.date(from:))
        return (rows, !rows.isEmpty && number * rows.count < total, time)
    }

    func upload<Reply: Decodable>(_ contents: Data, named name: String, to path: String) async throws -> Reply {
        let boundary = UUID().uuidString
        let head = "--\(boundary)\r\nContent-Disposition: form-data; name=\"attachment\"; filename=\"file\"\r\n\r\n"
        let body = Data(head.utf8) + contents + Data("\r\n--\(boundary)--\r\n".utf8)
        let reply = try await request(
            "POST", path, ["name": name], body: body, type: "multipart/form-data; boundary=\(boundary)")
        return try JSONDecoder().decode(Reply.self, from: reply.data)
    }

    private func request(
        _ method: String, _ path: String, _ query: [String: String] = [:], body: Data? = nil,
        type: String = "application/json"
    ) async throws -> (data: Data, response: HTTPURLResponse) {
        // `URLQueryItem` leaves a plus sign as it is, and a server would read that as a space.
        let pairs = query.map { "\($0)=\($1.addingPercentEncoding(withAllowedCharacters: .alphanumerics) ?? "")" }
        let target = "\(repository.absoluteString)/\(path)" + (pairs.isEmpty ? "" : "?" + pairs.joined(separator: "&"))
        guard let url = URL(string: target) else { throw RemoteError.notSent }
        var request = URLRequest(url: url, cachePolicy: .reloadIgnoringLocalCacheData, timeoutInterval: 30)
        request.httpMethod = method
        request.httpBody = body
        request.allHTTPHeaderFields = ["Authorization": "token \(token)", "Content-Type": type]
        // When a connection that was used before breaks, URLSession may send the request again by itself. That would
        // double a create, so each POST gets a new connection.
        let fresh = method == "POST" ? URLSession(configuration: .ephemeral) : nil
        defer { fresh?.finishTasksAndInvalidate() }
        let (data, response) = try await (fresh ?? session).data(for: request)
        guard let response = response as? HTTPURLResponse else { throw URLError(.badServerResponse) }
        guard (200...299).contains(response.statusCode) else {
            struct Refusal: Decodable { let message: String }
            throw RemoteError(
                status: response.statusCode, reason: try? JSONDecoder().decode(Refusal.self, from: data).message)
        }
        return (data, response)
    }
}
