import Foundation
import Infrastructure

/// An item. Its row holds the JSON that is served, beside the columns that lists filter and sort by. Each change
/// replaces the row under a new number, and a deletion leaves the id alone, so the table is its own feed.
struct Item: Decodable {
    static let categories = ["electronics", "clothing", "books", "food", "other"]

    /// The time comes first, so that the indexes grow at their ends. It is short, so that a table has room for it.
    var id = String(Int(Date().timeIntervalSince1970 * 1_000), radix: 36) + Digest.randomBytes(5).hex
    var name = ""
    var description: String?
    var price = "0.00"
    var category = "other"
    var tags: [String] = []
    var imageURL: String?
    var version = 0
    var createdAt = ""

    enum CodingKeys: String, CodingKey {
        case id, name, description, price, category, tags, version
        case imageURL = "image_url"
        case createdAt = "created_at"
    }

    /// Takes the fields that the form has. Null clears the ones that can be empty.
    mutating func take(from form: inout Form) {
        name = form.text("name", length: 1...200) ?? name
        if form.values["description"] != nil {
            description = form.text("description", length: 0...10_000, nullable: true)
        }
        if form.values["category"] != nil {
            category = form.choice("category", of: Self.categories, nullable: true) ?? "other"
        }
        if form.values["price"] != nil {
            let cents = form.numeral("price").flatMap(Self.cents)
            if cents == nil {
                form.refuse("price", "range", "Use a price from 0 to 999999999.99, with two decimals at most.")
            }
            price = cents.map { "\($0 / 100)." + String(100 + $0 % 100).dropFirst() } ?? price
        }
        switch form.values["tags"] {
        case nil: break
        case .null: tags = []
        case .texts(let new) where new.count <= 20 && new.allSatisfy({ (1...50).contains($0.unicodeScalars.count) }):
            tags = new
        default: form.refuse("tags", "format", "Use a list of at most 20 tags, of 1 to 50 characters each.")
        }
    }

    /// Stores the next version, and returns its JSON.
    @discardableResult
    func save(for user: Int, in database: Database, at now: String = Store.timestamp()) throws(StorageError) -> String {
        let created = version == 0 ? now : createdAt
        let json = JSONValue.object([
            "id": .string(id), "name": .string(name), "description": .string(description), "price": .string(price),
            "category": .string(category), "tags": .strings(tags), "image_url": .string(imageURL),
            "version": .integer(version + 1), "created_at": .string(created), "updated_at": .string(now),
        ]).text
        try database.run(
            "REPLACE INTO items VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [
                .text(id), .integer(user), .text(json), .text(name.folded), .integer(Self.cents(price)),
                .text(category),
                .text(.searchable([name, description ?? ""] + tags)), .text(created), .text(now),
            ])
        return json
    }

    mutating func setPicture(_ bytes: [UInt8], type: String, in database: Database) throws(StorageError) {
        imageURL = "/" + (Router.base + ["items", id, "image"]).joined(separator: "/")
        let etag = "\"\(Digest.sha256(bytes).prefix(12).hex)\""
        try database.run(
            "REPLACE INTO pictures VALUES (?, ?, ?, ?)", [.text(id), .text(type), .text(etag), .blob(bytes)])
    }

    private static func cents(_ price: String) -> Int? {
        let parts = price.split(separator: ".", omittingEmptySubsequences: false)
        let fraction = parts.count == 2 ? parts[1] : "0"
        guard parts.count <= 2, (1...9).contains(parts[0].count), (1...2).contains(fraction.count),
            price.allSatisfy({ $0 == "." || ("0"..."9").contains($0) })
        else { return nil }
        return Int(parts[0] + (fraction + "0").prefix(2))
    }
}
