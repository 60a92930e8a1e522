/// Looks up the titles of referred records, so that a table can show a name in place of an id.
/// A title that cannot be had is left out, and the id shows.
struct ReferenceTitles: Sendable {
    /// For more records than this, one walk of their collection is quicker than a request for each.
    private static let mostSingleReads = 32
    let repositories: [any RecordRepository]

    func addingCached(to record: AnyRecord) -> AnyRecord {
        var record = record
        for (field, target, id) in record.fields.references {
            record.referenceTitles[field.name] = repository(for: target)?.cachedRecord(withID: id)?.value.title
        }
        return record
    }

    func adding(to records: [AnyRecord]) async -> [AnyRecord] {
        guard let schema = records.first?.schema else { return [] }
        let titles = try? await titles(for: RecordStream(records), of: schema)
        return records.map { $0.with(titles ?? [:]) }
    }

    func adding(to records: RecordStream, of schema: Schema) async throws(AppError) -> RecordStream {
        let titles = try await titles(for: records, of: schema)
        return RecordStream { body throws(AppError) in try records.forEachRecord { body($0.with(titles)) } }
    }

    /// By the field's name, and then by id.
    private func titles(for records: RecordStream, of schema: Schema) async throws(AppError) -> [String: [String:
        String]]
    {
        var found: [String: [String: String]] = [:]
        for field in schema.fields {
            guard let repository = repository(for: field.target) else { continue }
            var ids: Set<String> = []
            try records.forEachRecord { if let id = $0.fields[field].text { ids.insert(id) } }
            // These failures are not the user's, so they leave no note for `why`.
            found[field.name] = await Trail.$current.withValue(nil) { await titles(of: ids, in: repository) }
        }
        return found
    }

    private func titles(of ids: Set<String>, in repository: any RecordRepository) async -> [String: String] {
        if ids.count > Self.mostSingleReads, let found = try? await repository.manyRecords(withIDs: ids) {
            return found.reduce(into: [:]) { $0[$1.id] = $1.title }
        }
        return await withTaskGroup { group in
            for id in ids.prefix(Self.mostSingleReads) {
                group.addTask { (id: id, title: try? await repository.record(withID: id).value.title) }
            }
            return await group.reduce(into: [:]) { $0[$1.id] = $1.title }
        }
    }

    private func repository(for name: CollectionName?) -> (any RecordRepository)? {
        repositories.first { $0.schema.name == name }
    }
}

extension AnyRecord {
    fileprivate func with(_ titles: [String: [String: String]]) -> AnyRecord {
        var record = self
        for (field, _, id) in fields.references { record.referenceTitles[field.name] = titles[field.name]?[id] }
        return record
    }
}
