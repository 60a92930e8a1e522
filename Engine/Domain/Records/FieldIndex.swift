/// The ids of records by some text of theirs, which is compared as names are.
struct FieldIndex {
    private var ids: [String: [String]] = [:]

    init() {}

    /// Of the records that the user sees. One whose text is nil is left out.
    init(of collection: LocalCollection, by text: (AnyRecord) -> String?) throws {
        try collection.copy.forEachRecord(of: RecordQuery(pageSize: nil)) { record in
            if let text = text(record) { add(record.id, under: text) }
        }
    }

    var isEmpty: Bool { ids.isEmpty }

    subscript(text: String) -> [String] { ids[text.nameKey] ?? [] }

    mutating func add(_ id: String, under text: String) { ids[text.nameKey, default: []].append(id) }
}
