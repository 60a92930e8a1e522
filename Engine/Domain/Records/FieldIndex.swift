/// Finds record ids by a text of the record, such as its title. The lookup ignores case and extra spaces.
struct FieldIndex {
    private var ids: [String: [String]] = [:]

    init() {}

    /// Indexes the stored records, with unsent writes applied. Skips a record for which `text` returns nil.
    init(of collection: LocalCollection, by text: (AnyRecord) -> String?) throws {
        try collection.copy.forEachRecord(of: RecordQuery(pageSize: nil)) { record in
            if let text = text(record) { add(record.id, under: text) }
        }
    }

    var isEmpty: Bool { ids.isEmpty }

    subscript(text: String) -> [String] { ids[text.nameKey] ?? [] }

    mutating func add(_ id: String, under text: String) { ids[text.nameKey, default: []].append(id) }
}
