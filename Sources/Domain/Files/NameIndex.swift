/// The ids of a collection's records by name. Those that wait in the outbox count too.
struct NameIndex {
    private var ids: [String: [String]] = [:]

    init(_ collection: SyncedCollection) throws(AppError) {
        guard let name = collection.schema.field("name") else { return }
        try collection.copy.forEachConfirmedRecord {
            ids[Self.key($0.fields.text(of: name)), default: []].append($0.id)
        }
        for entry in try collection.outbox.entries(from: 0, limit: .max)
        where entry.collection == collection.schema.name {
            guard let key = entry.write.mine.map({ Self.key($0.text(of: name)) }),
                !self[key].contains(entry.write.base.id)
            else { continue }
            ids[key, default: []].append(entry.write.base.id)
        }
    }

    subscript(key: String) -> [String] { ids[key] ?? [] }

    /// A name without case, and with any run of spaces as one. The way through capitals makes ß equal to ss.
    static func key(_ name: String) -> String {
        name.split(whereSeparator: \.isWhitespace).joined(separator: " ").uppercased().lowercased()
    }
}
