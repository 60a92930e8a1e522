/// Looks up the titles of referenced records, so that a table can show a name instead of an id. If a title cannot be
/// loaded, the table shows the id.
struct ReferenceTitles: Sendable {
    typealias IDs = [CollectionName: Set<String>]
    /// Each collection's titles, by id.
    typealias Found = [CollectionName: [String: String]]

    /// For more records than this, fetching every page of the collection is faster than one request for each record.
    private static let mostSingleReads = 32
    let repositories: [any RecordRepository]

    func addingCached(to record: AnyRecord) -> AnyRecord {
        record.withTitles { target, id in repository(for: target)?.cachedRecord(withID: id)?.value.title }
    }

    func adding(to records: [AnyRecord]) async -> [AnyRecord] {
        var ids = IDs()
        for record in records { ids.add(referencesOf: record) }
        let found = await find(ids)
        return records.map { $0.with(found) }
    }

    func find(_ wanted: IDs) async -> Found {
        var found = Found()
        for (collection, ids) in wanted {
            guard let repository = repository(for: collection) else { continue }
            // A failed title lookup does not fail the user's command, so keep it out of the trail that the `why`
            // command shows.
            found[collection] = await Trail.$current.withValue(nil) { await titles(of: ids, in: repository) }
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

    private func repository(for name: CollectionName) -> (any RecordRepository)? {
        repositories.first { $0.schema.name == name }
    }
}

extension ReferenceTitles.IDs {
    mutating func add(referencesOf record: AnyRecord) {
        for (_, target, id) in record.fields.references { self[target, default: []].insert(id) }
    }
}

extension AnyRecord {
    func with(_ titles: ReferenceTitles.Found) -> AnyRecord { withTitles { titles[$0]?[$1] } }

    /// Fills in `referenceTitles`. The titles of a set of references are joined into one text.
    fileprivate func withTitles(_ title: (CollectionName, _ id: String) -> String?) -> AnyRecord {
        var record = self
        for field in schema.fields {
            guard let target = field.target, case let ids = fields[field].ids, !ids.isEmpty else { continue }
            record.referenceTitles[field.name] =
                field.isSet ? TagList.text(of: ids.map { title(target, $0) ?? $0 }.sorted()) : title(target, ids[0])
        }
        return record
    }
}
