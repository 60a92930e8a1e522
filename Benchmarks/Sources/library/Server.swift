import Foundation

#if canImport(FoundationNetworking)
    import FoundationNetworking
#endif

/// An item as the demo server sends it.
struct ItemJSON: Codable {
    var id, name, price, category: String
    var description: String?
    var tags: [String]
    var version: Int
    var createdAt, updatedAt: String

    enum CodingKeys: String, CodingKey {
        case id, name, price, category, description, tags, version
        case createdAt = "created_at"
        case updatedAt = "updated_at"
    }
}

/// The API client that an app already has: URLSession and JSONDecoder.
struct Server {
    static let pageSize = 1000

    let url: String
    let token: String

    func page(_ number: Int) async throws -> [ItemJSON] {
        struct Page: Decodable { let data: [ItemJSON] }
        guard let url = URL(string: "\(url)/items?per_page=\(Self.pageSize)&page=\(number)") else { throw Failed() }
        var request = URLRequest(url: url)
        request.setValue("Bearer " + token, forHTTPHeaderField: "Authorization")
        return try JSONDecoder().decode(Page.self, from: try await URLSession.shared.data(for: request).0).data
    }

    func forEachPage(_ body: ([ItemJSON]) throws -> Void) async throws {
        for number in 1... {
            let items = try await page(number)
            try body(items)
            if items.count < Self.pageSize { return }
        }
    }
}
