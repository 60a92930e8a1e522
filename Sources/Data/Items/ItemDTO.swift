import StrataDomain
import StrataEndpoints
import StrataInfrastructure

/// An item as the reference API spells it. An optional property is one that the server may leave out.
struct ItemDTO: Decodable {
    let id: WireID
    let name: String
    let price: WirePrice
    let category: String?
    let description: String?
    let tags: [String]?
    let imageURL: String?
    let version: Int
    let createdAt: WireDate
    let updatedAt: WireDate

    enum CodingKeys: String, CodingKey {
        case id, name, price, category, description, tags, version
        case imageURL = "image_url"
        case createdAt = "created_at"
        case updatedAt = "updated_at"
    }

    var item: Item {
        var fields = ItemFields()
        fields.name = name
        fields.price = price.value
        fields.category = category ?? fields.category
        fields.description = description ?? fields.description
        fields.tags = tags ?? fields.tags
        return Item(
            id: Item.ID(id.value), fields: fields, version: version, createdAt: createdAt.value,
            updatedAt: updatedAt.value, imageURL: imageURL)
    }

    /// The body of a write: every field of a new item, or those of an edit that differ from `old`.
    static func body(of fields: ItemFields, changedFrom old: ItemFields? = nil) -> HTTPBody {
        let unchanged = old.map(members) ?? [:]
        return .json(members(of: fields).filter { unchanged[$0.key]?.text != $0.value.text })
    }

    private static func members(of fields: ItemFields) -> [String: JSONValue] {
        [
            "name": .string(fields.name),
            // A string, so that it stays exact.
            "price": .string(fields.price.description),
            "category": .string(fields.category),
            "description": .string(fields.description.isEmpty ? nil : fields.description),
            "tags": .strings(fields.tags),
        ]
    }
}

/// One page of a list. A row that cannot be read does not lose the others.
struct ItemPageDTO: Decodable {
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

    func page(_ number: Int) -> ItemPage {
        ItemPage(
            data.readable.map(\.item), number: number, totalPages: meta.totalPages, totalCount: meta.totalCount,
            unreadable: data.unreadable)
    }
}
