public import EngineDomain
import StrataDomain

/// Each record as the user last saw it. Edits are based on these versions, so they never overwrite changes that the
/// user has not seen. Each screen records what it shows, and the forms update the records after a write.
@MainActor
public final class ShownRecords {
    private var records: [CollectionName: [String: AnyRecord]] = [:]

    /// Starts with no records.
    public init() {}

    /// Nil for a record that has not been shown. Setting nil forgets it.
    public subscript(id: String, in collection: CollectionName) -> AnyRecord? {
        get { records[collection]?[id] }
        set { records[collection, default: [:]][id] = newValue }
    }

    /// Every record of a collection that has been shown, in no order.
    public func all(in collection: CollectionName) -> [AnyRecord] { records[collection].map { Array($0.values) } ?? [] }

    /// Records that the user has seen the whole record.
    public func note(_ record: AnyRecord) { self[record.id, in: record.schema.name] = record }

    /// Records that the user has seen the record as a table row. Rows leave out long text, so a change to long text
    /// still counts as unseen.
    public func noteRow(_ record: AnyRecord) {
        let changed = self[record.id, in: record.schema.name]?.fields.fields(differingFrom: record.fields) ?? []
        if changed.contains(where: \.isLongText) {
            note(changed.filter { !$0.isLongText }, of: record)
        } else {
            note(record)
        }
    }

    /// Records that the user has seen only these fields. The other fields keep the values that were last seen. Does
    /// nothing if the record was never shown.
    public func note(_ fields: [FieldInfo], of record: AnyRecord) {
        guard var seen = self[record.id, in: record.schema.name] else { return }
        seen.fields = seen.fields.taking(fields, from: record.fields)
        note(seen)
    }

    /// Forgets records. Call this after the user has changed records in a way that no screen has shown.
    public func forget(where isOutdated: (AnyRecord) -> Bool = { _ in true }) {
        records = records.mapValues { $0.filter { !isOutdated($1) } }
    }
}
