import Domain
import Infrastructure

// The keys are spelled out because `.convertFromSnakeCase` more than doubles the time that a page takes to decode.

struct TokensDTO: Decodable {
    let access: Secret
    let refresh: Secret

    enum CodingKeys: String, CodingKey {
        case access = "access_token"
        case refresh = "refresh_token"
    }

    var tokens: Tokens { Tokens(access: access, refresh: refresh) }
}

struct RefreshDTO: Decodable {
    let access: Secret
    /// A server that does not rotate its refresh tokens sends none.
    let refresh: Secret?

    typealias CodingKeys = TokensDTO.CodingKeys

    func tokens(after old: Tokens) -> Tokens {
        Tokens(access: access, refresh: refresh.flatMap { $0.revealed.isEmpty ? nil : $0 } ?? old.refresh)
    }
}

struct UserDTO: Decodable {
    let id: WireID
    let fullName: String
    let email: String?
    let bio: String?
    let avatar: String?
    let isPro: Bool?
    let registered: WireDate

    enum CodingKeys: String, CodingKey {
        case id, email, bio, avatar
        case fullName = "full_name"
        case isPro = "is_pro"
        case registered = "reg_date"
    }

    var user: User {
        User(
            id: id.value, name: fullName, email: email, bio: bio, avatarURL: avatar, isPremium: isPro ?? false,
            registeredAt: registered.value)
    }
}

struct ItemDTO: Decodable {
    let id: String
    let name: String
    let description: String?
    let price: WirePrice
    let category: String
    let tags: [String]?
    let imageURL: String?
    let version: Int
    let createdAt: WireDate
    let updatedAt: WireDate

    enum CodingKeys: String, CodingKey {
        case id, name, description, price, category, tags, version
        case imageURL = "image_url"
        case createdAt = "created_at"
        case updatedAt = "updated_at"
    }

    var item: Item {
        let fields = ItemFields(
            name: name, price: price.value, category: category, description: description ?? "", tags: tags ?? [])
        return Item(
            id: ItemID(id), fields: fields, imageURL: imageURL, version: version, createdAt: createdAt.value,
            updatedAt: updatedAt.value)
    }
}

struct PageDTO: Decodable {
    struct Meta: Decodable {
        let totalPages: Int
        let totalCount: Int

        enum CodingKeys: String, CodingKey {
            case totalPages = "total_pages"
            case totalCount = "total_count"
        }
    }

    let data: WireRows<ItemDTO>
    let meta: Meta

    func page(number: Int) -> Page<Item> {
        Page(
            data.readable.map(\.item), next: .number(number + 1), hasMore: number < meta.totalPages,
            totalPages: meta.totalPages, totalCount: meta.totalCount, unreadable: data.unreadable)
    }
}

struct ChangeDTO: Decodable {
    let change: Change

    enum CodingKeys: String, CodingKey {
        case type, id, item
    }

    init(from decoder: any Decoder) throws {
        let fields = try decoder.container(keyedBy: CodingKeys.self)
        switch try fields.decode(String.self, forKey: .type) {
        case "upsert": change = .upsert(try fields.decode(ItemDTO.self, forKey: .item).item)
        case "delete": change = .delete(ItemID(try fields.decode(String.self, forKey: .id)))
        default: throw try fields.superDecoder(forKey: .type).refusal
        }
    }
}

struct FeedDTO: Decodable {
    let data: WireRows<ChangeDTO>
    let nextCursor: String?
    let hasMore: Bool

    enum CodingKeys: String, CodingKey {
        case data
        case nextCursor = "next_cursor"
        case hasMore = "has_more"
    }

    func page(after cursor: String?) -> Page<Change> {
        Page(
            data.readable.map(\.change), next: .cursor(nextCursor ?? cursor), hasMore: hasMore,
            unreadable: data.unreadable)
    }
}

/// RFC 9457 problem details, of which only the fields' errors matter: the status says the rest.
struct ProblemDTO: Decodable {
    struct Detail: Decodable {
        let field: String
        let detail: String?
    }

    let errors: WireRows<Detail>
}
