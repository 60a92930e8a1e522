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
        var records = records
        for field in records.first?.schema.fields ?? [] {
            guard let repository = repository(for: field.target) else { continue }
            let ids = Set(records.compactMap { $0.fields[field].text })
            // These failures are not the user's, so they leave no note for `why`.
            let titles = await Trail.$current.withValue(nil) { await self.titles(of: ids, in: repository) }
            for index in records.indices {
                records[index].referenceTitles[field.name] = titles[records[index].fields[field].text ?? ""]
            }
        }
        return records
    }

    private func titles(of ids: Set<String>, in repository: any RecordRepository) async -> [String: String] {
        if ids.count > Self.mostSingleReads,
            let all = try? await repository.page(of: RecordQuery(pageSize: nil), at: .number(1))
        {
            return all.value.elements.reduce(into: [:]) { $0[$1.id] = $1.title }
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
