/// A record's id together with its collection. Servers with integer ids use the same id in several collections, so code
/// that handles more than one collection compares keys, and never bare ids.
package struct RecordKey: Hashable, Sendable {
    package let collection: CollectionName
    package let id: String

    package init(_ id: String, in collection: CollectionName) {
        self.collection = collection
        self.id = id
    }
}

extension AnyRecord {
    package var key: RecordKey { RecordKey(id, in: schema.name) }
}

extension FieldValues {
    /// The records that these values refer to.
    package var referencedKeys: [RecordKey] { references.map { RecordKey($0.id, in: $0.target) } }
}
