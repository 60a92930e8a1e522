/// What the core knows about one field: how it is stored, what it refers to, and how it merges.
///
/// It is a class because it is passed around for every value of every record.
public final class FieldInfo: Equatable, Sendable {
    /// The case of `FieldValue` that holds a field's values.
    package enum Storage { case text, number, list }

    /// Merges two changes of a value that has parts, such as a nested object.
    package typealias PartMerger =
        @Sendable (_ base: FieldValue, _ mine: FieldValue, _ theirs: FieldValue) -> MergedValue

    /// The optional properties of a field. `FieldInfo` explains each one.
    package struct Options {
        package var target: CollectionName?
        package var formerName: String?
        package var isOptional = false
        package var isRequired = false
        package var isReadOnly = false
        package var canBeEmpty = false
        package var isSearched = false
        package var hasSortKey = false
        package var isIndexed = false
        package var mergeParts: PartMerger?

        package init() {}
    }

    /// A record's time of creation, as a field to sort and filter by. It is not in any schema.
    public static let createdAt = FieldInfo(
        "created_at", index: -1, storage: .number, kindName: "", defaultValue: .unknown)
    /// The time of a record's last change, as a field to sort and filter by. It is not in any schema.
    public static let updatedAt = FieldInfo(
        "updated_at", index: -2, storage: .number, kindName: "", defaultValue: .unknown)

    /// The name under which the field's values are stored.
    public let name: String
    /// The field's position in its schema.
    public let index: Int
    /// The field's value in a new record.
    public let defaultValue: FieldValue
    /// The collection that the field refers to. Nil if the field is not a reference.
    public let target: CollectionName?
    /// The name that the field had in an earlier build. Stored values and queued writes move to the new name.
    public let formerName: String?
    /// Whether a cleared value is `empty`.
    public let isOptional: Bool
    /// Whether every record has a value for the field.
    public let isRequired: Bool
    /// Whether only the server sets the field. A read-only field is never sent or merged.
    public let isReadOnly: Bool
    /// Whether the field can hold no value: it is an optional, a plain text or a list.
    public let canBeEmpty: Bool
    /// Whether a text search looks in the field. A searched text is also compared without regard to case.
    public let isSearched: Bool
    /// Whether the store keeps a case-folded copy of the text, to sort by.
    package let hasSortKey: Bool
    /// Whether the store keeps an index on the field.
    package let isIndexed: Bool
    /// Nil if the field's values are merged as a whole.
    package let mergeParts: PartMerger?
    package let storage: Storage
    /// An opaque name for the field's type. If it changes between builds, the stored values are fetched again.
    package let kindName: String
    package let format: any FieldFormat

    package init(
        _ name: String, index: Int, storage: Storage, kindName: String, defaultValue: FieldValue,
        options: Options = Options(), format: any FieldFormat = PlainFormat()
    ) {
        self.name = name
        self.index = index
        self.storage = storage
        self.kindName = kindName
        self.defaultValue = defaultValue
        self.format = format
        target = options.target
        formerName = options.formerName
        isOptional = options.isOptional
        isRequired = options.isRequired
        isReadOnly = options.isReadOnly || index < 0
        canBeEmpty = options.canBeEmpty || options.isOptional || storage == .list
        isSearched = options.isSearched
        hasSortKey = options.hasSortKey
        isIndexed = options.isIndexed
        mergeParts = options.mergeParts
    }

    /// A field equals only itself, and not a field with the same name in another schema.
    public static func == (left: FieldInfo, right: FieldInfo) -> Bool { left === right }

    /// Whether this is `createdAt` or `updatedAt`, whose values are not among a record's fields.
    public var isOwnTime: Bool { index < 0 }
    /// Whether the field holds any number of references. They are merged as a set.
    public var isSet: Bool { storage == .list && target != nil }
    /// Whether the field is a list of texts that keeps its order, such as tags.
    package var isOrderedList: Bool { storage == .list && target == nil }

    /// The field's value after it has been cleared.
    public var cleared: FieldValue {
        if isOptional { return .empty }
        return storage == .list ? .list([]) : canBeEmpty ? .text("") : defaultValue
    }

    /// A value as a text that is the same on every machine.
    public func text(of value: FieldValue) -> String { format.text(of: value) }

    /// A set is stored in sorted order, so that equal sets are equal values.
    package func value(list: [String]) -> FieldValue { .list(isSet ? Set(list).sorted() : list) }
}

/// The result of a merge by parts. Where both sides have changed the same part, `value` has the user's part.
package typealias MergedValue = (value: FieldValue, hasClash: Bool)

/// What only the owner of a schema knows about a field's values.
package protocol FieldFormat: AnyObject, Sendable {
    /// Checksums and messages use this text, so it must not change between builds.
    func text(of value: FieldValue) -> String
    /// Whether a queued value still has the same meaning, although an earlier build stored it under another kind.
    func canKeep(_ value: FieldValue, storedAs kindName: String) -> Bool
}

/// The format of a field whose values mean no more than what is stored.
package final class PlainFormat: FieldFormat {
    package init() {}

    package func text(of value: FieldValue) -> String {
        value.text ?? value.number.map(String.init) ?? TagList.text(of: value.list ?? [])
    }

    package func canKeep(_ value: FieldValue, storedAs kindName: String) -> Bool { false }
}
