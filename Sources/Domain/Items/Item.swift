/// One entry in the catalogue: the fields that the user can edit, and the metadata that the server manages.
public struct Item: Identifiable, Equatable, Codable, Sendable {
    /// An opaque id from the server. A separate type keeps it from being mixed up with a name or a user's id.
    public struct ID: Hashable, Codable, Sendable, ExpressibleByStringLiteral, CustomStringConvertible {
        /// The id exactly as the server sent it, without URL escaping.
        public let text: String

        /// Accepts any text. The use case validates the id before it fetches the item.
        public init(_ text: String) { self.text = text }
        public init(stringLiteral text: String) { self.text = text }

        public var description: String { text }
    }

    public let id: ID
    public var fields: ItemFields
    /// The server increases the version each time that the item changes.
    public var version: Int
    /// `createdAt` and `updatedAt` come from the server's clock, not from this device's.
    public let createdAt: Timestamp
    public var updatedAt: Timestamp
    public var imageURL: String?
    /// Whether the item includes a change that has not reached the server yet. Only a repository with a local store
    /// sets this property.
    public var isPending: Bool

    public init(
        id: ID, fields: ItemFields, version: Int, createdAt: Timestamp, updatedAt: Timestamp, imageURL: String? = nil,
        isPending: Bool = false
    ) {
        self.id = id
        self.fields = fields
        self.version = version
        self.createdAt = createdAt
        self.updatedAt = updatedAt
        self.imageURL = imageURL
        self.isPending = isPending
    }
}

/// The fields of an item that the user can edit. Each property's initial value is the field's default.
public struct ItemFields: Equatable, Codable, Sendable {
    /// `ItemRules` rejects the empty default, so a new item must be given a name.
    public var name = ""
    public var price = Price.zero
    /// One of `ItemRules.categories`, or any other category that the server sends.
    public var category = "other"
    /// Free text, which may contain line breaks. Empty if the item has no description.
    public var description = ""
    /// The tags keep the order in which they were entered.
    public var tags: [String] = []

    public init() {}

    /// Each field's name, and its value as a user would type it. This list is used to show changes and conflicts.
    public var texts: [(field: String, text: String)] {
        [
            ("name", name), ("price", price.description), ("category", category), ("description", description),
            ("tags", TagList.text(of: tags)),
        ]
    }

    /// The fields that differ from `old`, in the order of `texts`.
    public func changes(from old: ItemFields) -> [(field: String, old: String, new: String)] {
        zip(old.texts, texts).filter { $0.text != $1.text }.map { ($0.field, $0.text, $1.text) }
    }

    /// Returns the field's value from `texts`, or an empty string if no field has this name.
    public func text(of field: String) -> String { texts.first { $0.field == field }?.text ?? "" }
}
