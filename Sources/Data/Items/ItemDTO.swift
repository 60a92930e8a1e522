import StrataDomain
import StrataEndpoints
import StrataInfrastructure

/// An item in the reference API's JSON format. The server may leave out the optional properties.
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

    /// The request body for a write. The body has every field for a new item, and only the changed fields for an edit.
    static func body(of fields: ItemFields, changedFrom old: ItemFields? = nil) -> HTTPBody {
        let oldValues = old.map(jsonFields) ?? [:]
        return .json(jsonFields(of: fields).filter { oldValues[$0.key]?.text != $0.value.text })
    }

    private static func jsonFields(of fields: ItemFields) -> [String: JSONValue] {
        [
            "name": .string(fields.name),
            // The price is sent as a string, so that it stays exact.
            "price": .string(fields.price.description),
            "category": .string(fields.category),
            "description": .string(fields.description.isEmpty ? nil : fields.description),
            "tags": .strings(fields.tags),
        ]
    }
}

/// One page of items in the reference API's JSON format. One bad row does not make the whole page fail.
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
