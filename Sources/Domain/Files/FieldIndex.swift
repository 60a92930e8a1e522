/// The ids of a collection's records by their value in one field. Those that wait in the outbox count too.
struct FieldIndex {
    private var ids: [String: [String]] = [:]

    init(_ field: FieldInfo, in collection: SyncedCollection) throws(AppError) {
        func add(_ values: FieldValues, _ id: String, isNew: Bool) {
            let key = Self.key(values.text(of: field))
            if isNew || !self[key].contains(id) { ids[key, default: []].append(id) }
        }
        try collection.copy.forEachConfirmedRecord { add($0.fields, $0.id, isNew: true) }
        try collection.outbox.forEachEntry(among: 0...Int.max) { entry in
            guard entry.collection == collection.schema.name, let mine = entry.write.mine else { return }
            add(mine, entry.write.base.id, isNew: entry.write.isCreate)
        }
    }

    var isEmpty: Bool { ids.isEmpty }

    subscript(key: String) -> [String] { ids[key] ?? [] }

    /// A value without case, and with any run of spaces as one. The way through capitals makes ß equal to ss.
    static func key(_ text: String) -> String {
        text.split(whereSeparator: \.isSpace).joined(separator: " ").uppercased().lowercased()
    }
}
