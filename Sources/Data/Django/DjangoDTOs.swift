import Domain
import Infrastructure

struct DjangoTokenPair: Decodable {
    let access: Secret
    let refresh: Secret
}

struct DjangoRefresh: Decodable {
    let access: Secret
    /// Present only when the site rotates its refresh tokens.
    let refresh: Secret?
}

struct DjangoRefusal: Decodable {
    let detail: String
    let code: String?
}

struct DjangoUser: Decodable {
    let id: WireID
    let username: String
    let email: String?
    let firstName: String?
    let lastName: String?
    let joined: WireDate

    enum CodingKeys: String, CodingKey {
        case id, username, email
        case firstName = "first_name"
        case lastName = "last_name"
        case joined = "date_joined"
    }

    var user: User {
        let name = "\(firstName ?? "") \(lastName ?? "")".trimmed
        return User(
            id: id.value, name: name.isEmpty ? username : name, email: email == "" ? nil : email, bio: nil,
            avatarURL: nil, isPremium: false, registeredAt: joined.value)
    }
}

struct DjangoItem: Decodable {
    let id: WireID
    let name: String
    let description: String?
    let price: WirePrice
    let category: String
    let tags: [String]?
    let image: String?
    let createdAt: WireDate
    let updatedAt: WireDate

    enum CodingKeys: String, CodingKey {
        case id, name, description, price, category, tags, image
        case createdAt = "created_at"
        case updatedAt = "updated_at"
    }

    /// The time of the last change stands in for a version.
    var item: Item {
        let fields = ItemFields(
            name: name, price: price.value, category: category, description: description ?? "", tags: tags ?? [])
        return Item(
            id: ItemID(id.value), fields: fields, imageURL: image == "" ? nil : image,
            version: updatedAt.value.microseconds,
            createdAt: createdAt.value, updatedAt: updatedAt.value)
    }
}

/// A list in any of the three paging styles, which all link to the next page, or a bare array with no paging.
struct DjangoPage: Decodable {
    let page: Page<Item>

    enum CodingKeys: String, CodingKey {
        case results, next, count
    }

    init(from decoder: any Decoder) throws {
        let fields = try? decoder.container(keyedBy: CodingKeys.self)
        let rows = try fields?.decode(WireRows<DjangoItem>.self, forKey: .results) ?? WireRows(from: decoder)
        let next = try fields?.decode(String?.self, forKey: .next)
        page = Page(
            rows.readable.map(\.item), next: .cursor(next), hasMore: next != nil,
            totalCount: try fields?.decodeIfPresent(Int.self, forKey: .count), unreadable: rows.unreadable)
    }
}

/// What is wrong with one field: a text, a list of them or, for a list field, lists by index.
struct DjangoReasons: Decodable {
    let texts: [String]

    init(texts: [String]) { self.texts = texts }

    init(from decoder: any Decoder) {
        let nested =
            (try? [DjangoReasons](from: decoder))
            ?? (try? [String: DjangoReasons](from: decoder))?.sorted { $0.key < $1.key }.map(\.value)
        texts = nested?.flatMap(\.texts) ?? (try? [String(from: decoder)]) ?? []
    }
}
