/// An item's id: opaque text from the server or, for an item that has not been sent yet, from Strata.
public struct ItemID: Hashable, Sendable, CustomStringConvertible, CustomDebugStringConvertible {
    public let description: String

    public init(_ text: String) { description = text }

    static func local() -> ItemID { ItemID("local-" + uniqueID()) }

    public var debugDescription: String { description.debugDescription }
}

/// One thing in the catalogue.
public struct Item: Identifiable, Equatable, Sendable {
    public var id: ItemID
    public var fields: ItemFields
    public var imageURL: String?
    /// Grows with each change on the server. An item that the server has not seen has version 0.
    public var version: Int
    public var createdAt: Timestamp
    public var updatedAt: Timestamp
    /// Whether it shows a write that is still in the outbox.
    public var isPending: Bool

    public init(
        id: ItemID, fields: ItemFields, imageURL: String? = nil, version: Int, createdAt: Timestamp,
        updatedAt: Timestamp, isPending: Bool = false
    ) {
        self.id = id
        self.fields = fields
        self.imageURL = imageURL
        self.version = version
        self.createdAt = createdAt
        self.updatedAt = updatedAt
        self.isPending = isPending
    }
}

extension Item {
    /// The picture's address without its query, where a server puts a signature that differs on each read.
    public var pictureLocation: String? { imageURL.map { String($0.prefix { $0 != "?" }) } }

    /// Changes with the version and with any field. It is FNV-1a, cut to the 15 digits that a spreadsheet keeps.
    public var checksum: Int {
        let text = ([String(version)] + ItemField.allCases.map { fields[$0] }).joined(separator: "\0")
        let hash = text.utf8.reduce(0xCBF2_9CE4_8422_2325 as UInt64) { ($0 ^ UInt64($1)) &* 0x100_0000_01B3 }
        return Int(hash % 1_000_000_000_000_000)
    }

    /// Whether this cannot be a later state of `stored`.
    public func contradicts(_ stored: Item) -> Bool {
        version < stored.version || version == stored.version && fields != stored.fields
    }

    func isSameVersion(as other: Item) -> Bool { version == other.version && fields == other.fields }
}

/// The name of a field that a user can edit.
public enum ItemField: String, CaseIterable, Sendable {
    case name, price, category, description, tags

    public var field: Field { Field(rawValue) }
}

/// The part of an item that a user can edit.
public struct ItemFields: Equatable, Sendable {
    /// The categories that can be entered. One that only the server knows is shown and kept.
    public static let categories = ["electronics", "clothing", "books", "food", "other"]
    public static let defaultCategory = "other"

    public var name: String
    public var price: Price
    public var category: String
    /// Empty when there is none.
    public var description: String
    public var tags: [String]

    public init(
        name: String, price: Price, category: String = defaultCategory, description: String = "", tags: [String] = []
    ) {
        self.name = name
        self.price = price
        self.category = category
        self.description = description
        self.tags = tags
    }

    /// A field's value as a user would type it.
    public subscript(field: ItemField) -> String {
        switch field {
        case .name: name
        case .price: price.description
        case .category: category
        case .description: description
        case .tags: TagList.text(of: tags)
        }
    }

    public func fields(differingFrom other: ItemFields) -> [ItemField] {
        ItemField.allCases.filter { self[$0] != other[$0] }
    }

    /// These values, with the named fields taken from `other`.
    public func taking(_ fields: [ItemField], from other: ItemFields) -> ItemFields {
        var result = self
        for field in fields {
            switch field {
            case .name: result.name = other.name
            case .price: result.price = other.price
            case .category: result.category = other.category
            case .description: result.description = other.description
            case .tags: result.tags = other.tags
            }
        }
        return result
    }
}

/// What happened to one item on the server.
public enum Change: Identifiable, Equatable, Sendable {
    case upsert(Item)
    case delete(ItemID)

    public var item: Item? { if case .upsert(let item) = self { item } else { nil } }

    public var id: ItemID {
        switch self {
        case .upsert(let item): item.id
        case .delete(let id): id
        }
    }
}
