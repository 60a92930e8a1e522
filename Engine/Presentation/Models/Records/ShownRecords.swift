public import EngineDomain
import StrataDomain

/// Each record as the user last saw it. An edit is based on that, so it never overwrites what they have not seen.
/// A screen notes what it draws, and the forms keep it up to date.
@MainActor
public final class ShownRecords {
    private var records: [CollectionName: [String: AnyRecord]] = [:]

    /// Begins with nothing seen.
    public init() {}

    /// Nil for a record that has not been shown. Setting nil forgets it.
    public subscript(id: String, in collection: CollectionName) -> AnyRecord? {
        get { records[collection]?[id] }
        set { records[collection, default: [:]][id] = newValue }
    }

    /// Every record of a collection that has been shown, in no order.
    public func all(in collection: CollectionName) -> [AnyRecord] { records[collection].map { Array($0.values) } ?? [] }

    /// For a screen that draws the whole record.
    public func note(_ record: AnyRecord) { self[record.id, in: record.schema.name] = record }

    /// For a row of a table, which leaves long text out. A change to that text has not been seen.
    public func noteRow(_ record: AnyRecord) {
        let changed = self[record.id, in: record.schema.name]?.fields.fields(differingFrom: record.fields) ?? []
        if changed.contains(where: \.isLongText) {
            note(changed.filter { !$0.isLongText }, of: record)
        } else {
            note(record)
        }
    }

    /// For a screen that draws only some fields. The others stay as they were last seen.
    public func note(_ fields: [FieldInfo], of record: AnyRecord) {
        guard var seen = self[record.id, in: record.schema.name] else { return }
        seen.fields = seen.fields.taking(fields, from: record.fields)
        note(seen)
    }

    /// For after the user has changed records in some way that no screen has shown.
    public func forget(where isOutdated: (AnyRecord) -> Bool = { _ in true }) {
        records = records.mapValues { $0.filter { !isOutdated($1) } }
    }
}
