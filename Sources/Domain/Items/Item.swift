/// One thing in the catalogue: what the user can edit, and what the server keeps about it.
public struct Item: Identifiable, Equatable, Codable, Sendable {
    /// Opaque text from the server. It has a type of its own, so that it cannot be mixed up with a name or a user's id.
    public struct ID: Hashable, Codable, Sendable, ExpressibleByStringLiteral, CustomStringConvertible {
        /// As the server gave it, not escaped.
        public let text: String

        /// Takes any text. The use case checks it before it looks the item up.
        public init(_ text: String) { self.text = text }
        /// Lets a string literal stand for an id.
        public init(stringLiteral text: String) { self.text = text }

        /// The bare text.
        public var description: String { text }
    }

    /// What the server knows it by.
    public let id: ID
    /// The part that a user can edit.
    public var fields: ItemFields
    /// Grows with each change on the server.
    public var version: Int
    /// When the server added it, by the server's clock.
    public let createdAt: Timestamp
    /// When the server last changed it, by the server's clock.
    public var updatedAt: Timestamp
    /// Where its picture is. Nil if it has none.
    public var imageURL: String?
    /// Whether it shows a write that has not reached the server yet. Only a repository with a store sets it.
    public var isPending: Bool

    /// By default it has no picture, and is not pending.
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

/// What a user can edit in an item. Each property's initial value is its default.
public struct ItemFields: Equatable, Codable, Sendable {
    /// The default is empty, which `ItemRules` does not accept.
    public var name = ""
    /// Exact to the cent, with no currency.
    public var price = Price.zero
    /// One of `ItemRules.categories`, or any other that the server has.
    public var category = "other"
    /// Free text, which may have line breaks. Empty if there is none.
    public var description = ""
    /// In the order in which they were given.
    public var tags: [String] = []

    /// Every field at its default.
    public init() {}

    /// Each field's name, and its value as a user would type it. Changes and conflicts are shown from this list.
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

    /// The value of the field with this name, as `texts` has it.
    public func text(of field: String) -> String { texts.first { $0.field == field }?.text ?? "" }
}
