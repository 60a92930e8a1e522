import StrataSyncCore

/// Gives a property of a ``SyncModel`` the name under which it is stored.
///
///     Field("title", \.title, .indexed)
///
/// It is `@unchecked Sendable` because the compiler does not know that its key path and its pure functions are immutable.
public struct Field<Model: SyncModel>: @unchecked Sendable {
    let name: String
    let path: PartialKeyPath<Model>
    let options: [FieldOption]
    let kind: ValueKind
    /// The `Codec` for the property's type.
    let codec: Any
    let mergeParts: FieldInfo.PartMerger?
    let encode: (Model) throws -> FieldValue
    /// Sets the property. Returns false if the stored value does not fit its type.
    let decode: (FieldValue, inout Model) -> Bool
    let isEqual: (Model, Model) -> Bool

    /// Declares a property that holds a value, such as a text, a number, a date, an enum or a nested struct.
    public init<Value: Codable & Equatable & Sendable>(
        _ name: String, _ path: WritableKeyPath<Model, Value>, _ options: FieldOption...
    ) {
        self.init(name, path, options, Codec<Value>.native ?? .json)
    }

    /// Declares a property that always refers to another row. Use `Reference("")` as its default.
    public init<Target>(_ name: String, _ path: WritableKeyPath<Model, Reference<Target>>, _ options: FieldOption...) {
        self.init(name, path, options, Reference<Target>.codec)
    }

    /// Declares a property that may refer to another row.
    public init<Target>(_ name: String, _ path: WritableKeyPath<Model, Reference<Target>?>, _ options: FieldOption...) {
        self.init(name, path, options, Reference<Target>.codec.optional)
    }

    /// Declares a property that refers to any number of rows.
    public init<Target>(
        _ name: String, _ path: WritableKeyPath<Model, Set<Reference<Target>>>, _ options: FieldOption...
    ) {
        self.init(name, path, options, Reference<Target>.setCodec)
    }

    private init<Value: Equatable>(
        _ name: String, _ path: WritableKeyPath<Model, Value>, _ options: [FieldOption], _ codec: Codec<Value>
    ) {
        self.name = name
        self.path = path
        self.options = options
        self.codec = codec
        kind = codec.kind
        mergeParts = options.contains(.mergedAsWhole) ? nil : codec.mergeParts
        let (encodeValue, assign, access) = (codec.encode, codec.assign, PropertyAccess(path))
        encode = { try encodeValue(access.value(in: $0)) }
        isEqual = { access.value(in: $0) == access.value(in: $1) }
        decode = { stored, model in access.change(in: &model) { assign(stored, &$0) } }
    }

    var formerName: String? {
        for case .renamedFrom(let name) in options { return name }
        return nil
    }

    /// - Throws: `invalidValue`, with this field's name.
    func storedValue(in model: Model) throws -> FieldValue {
        do { return try encode(model) } catch {
            throw SyncStoreError.invalidValue(field: name, reason: (error as? UnstorableValue)?.reason ?? "\(error)")
        }
    }
}

/// Changes how a ``Field`` is stored or merged.
public enum FieldOption: Equatable, Sendable {
    /// The store keeps an index, so that a query that sorts or filters by the field is fast with any number of rows.
    case indexed
    /// A nested object or a set is not merged by its parts. Two different changes of it are a conflict. Use this for
    /// values such as money or coordinates, whose parts belong together.
    case mergedAsWhole
    /// Only the server sets the field. It is never merged, and an edit of it is an error.
    case readOnly
    /// The field stays on this device. Your remote can read it, but the server's replies never change it.
    case deviceOnly
    /// An earlier build of your app stored the field under this name.
    case renamedFrom(String)
}
