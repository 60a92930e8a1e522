import StrataSyncCore

/// The core's schema for one model, and the conversions between the model and the core's values.
final class ModelSchema<Model: SyncModel>: Sendable {
    /// A field of the model, with the core's description of it. It is a class so that reading a row does not copy it.
    final class Column: Sendable {
        let field: Field<Model>
        let info: FieldInfo

        init(_ field: Field<Model>, _ info: FieldInfo) {
            self.field = field
            self.info = info
        }
    }

    let schema: Schema
    /// The fields that the core syncs.
    let synced: [Column]
    /// The fields that stay on the device. They are not in `schema`.
    let deviceOnly: [Column]
    let defaults = Model()

    /// - Throws: `invalidModel`.
    init() throws {
        let fields = Model.fields
        if let mistake = Self.mistake(in: fields) { throw SyncStoreError.invalidModel("\(Model.self): \(mistake)") }
        synced = try Self.columns(fields.filter { !$0.options.contains(.deviceOnly) })
        deviceOnly = try Self.columns(fields.filter { $0.options.contains(.deviceOnly) })
        schema = Schema(CollectionName(Model.collectionName), fields: synced.map(\.info), titleField: nil)
    }

    /// - Throws: `invalidValue`.
    func values(of model: Model) throws -> FieldValues {
        FieldValues(schema, values: try synced.map { try $0.field.storedValue(in: model) })
    }

    /// - Returns: The model, and the fields that have their default because their value is unknown or does not decode.
    func model(from values: FieldValues) -> (model: Model, notLoaded: [FieldInfo]) {
        var model = defaults
        let notLoaded = synced.filter { !$0.field.decode(values[$0.info], &model) }
        return (model, notLoaded.map(\.info))
    }

    private static func columns(_ fields: [Field<Model>]) throws -> [Column] {
        try fields.enumerated().map { index, field in
            var options = FieldInfo.Options()
            options.target = field.kind.target.map(CollectionName.init)
            options.formerName = field.formerName
            options.isOptional = field.kind.isOptional
            options.isReadOnly = field.options.contains(.readOnly)
            options.isIndexed = field.options.contains(.indexed)
            options.mergeParts = field.mergeParts
            let info = FieldInfo(
                field.name, index: index, storage: field.kind.storage, kindName: field.kind.name,
                defaultValue: try field.storedValue(in: Model()), options: options)
            return Column(field, info)
        }
    }

    private static func mistake(in fields: [Field<Model>]) -> String? {
        let mirror = Mirror(reflecting: Model())
        guard mirror.displayStyle == .struct else { return "A model must be a struct." }
        guard !Model.collectionName.isEmpty else { return "collectionName is empty." }
        for (index, field) in fields.enumerated() {
            guard !field.name.isEmpty else { return "A field has an empty name." }
            // SQLite ignores the case of a column's name.
            if fields[..<index].contains(where: { $0.name.lowercased() == field.name.lowercased() }) {
                return "Two fields have the name “\(field.name)”."
            }
            if let other = fields[..<index].first(where: { $0.path == field.path }) {
                return "The fields “\(other.name)” and “\(field.name)” are for the same property."
            }
            if let former = field.formerName, fields.contains(where: { $0.name == former }) {
                return "“\(field.name)” was renamed from “\(former)”, and a field still has that name."
            }
            if field.options.contains(.deviceOnly), field.kind.target != nil {
                return "“\(field.name)” is a reference, so it cannot be deviceOnly."
            }
        }
        let missing = propertiesWithoutAField(mirror.children.compactMap(\.label), among: fields)
        return missing.isEmpty ? nil : "Add an entry to fields for the property \(missing.joined(separator: ", "))."
    }

    /// The description of a key path ends with the name of its stored property. For a property with a wrapper or an
    /// observer it does not, so each such key path is assumed to stand for one of the remaining properties.
    private static func propertiesWithoutAField(_ properties: [String], among fields: [Field<Model>]) -> [String] {
        let stored = fields.filter { MemoryLayout<Model>.offset(of: $0.path) != nil }
        let missing = properties.filter { name in !stored.contains { "\($0.path)".hasSuffix(".\(name)") } }
        let others = fields.filter { MemoryLayout<Model>.offset(of: $0.path) == nil }.map(\.name)
        return missing.count <= others.count ? [] : missing.filter { !others.contains($0) }
    }
}

extension CollectionName {
    init(_ name: String) { self.init(name, plural: name) }
}
