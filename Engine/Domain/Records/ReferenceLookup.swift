/// Replaces the names in a form's or a query's reference fields with ids, by searching each field's target collection.
struct ReferenceLookup: Sendable {
    /// The result for each typed text. The `id` of each `RecordKey` holds the typed text.
    typealias Resolutions = [RecordKey: ReferenceResolver.Resolution]

    /// Resolving may cost a sync and a pass over the whole collection, so it takes all the texts at once.
    private let resolve: @Sendable ([String], CollectionName) async throws(AppError) -> [ReferenceResolver.Resolution]

    /// If the target collection has no repository, the texts are treated as ids, and the server checks them.
    init(in repositories: [any RecordRepository]) {
        resolve = { texts, target async throws(AppError) in
            try await repositories.first { $0.schema.name == target }?.resolve(texts) ?? texts.map { .success($0) }
        }
    }

    /// Searches only the stored copies, so sync them first.
    init(inCopiesOf engine: SyncEngine) {
        resolve = { texts, target throws(AppError) in
            var resolver = ReferenceResolver(try engine.collection(target.plural), in: engine)
            return try resolver.resolve(texts)
        }
    }

    func resolutions(of typed: [RecordKey]) async throws(AppError) -> Resolutions {
        var found = Resolutions()
        for (target, keys) in Dictionary(grouping: typed, by: \.collection) {
            for (key, resolution) in zip(keys, try await resolve(keys.map(\.id), target)) { found[key] = resolution }
        }
        return found
    }

    /// Returns the input with an id for each reference. An id that `current` already has is not looked up.
    func resolved(_ input: RecordInput, in schema: Schema, over current: FieldValues? = nil) async throws(AppError)
        -> RecordInput
    {
        var input = input
        for field in schema.editableFields where field.target != nil {
            let known = current?[field].ids ?? []
            for name in field.isSet ? [field.name, field.name + "+", field.name + "-"] : [field.name] {
                guard let typed = input[name] else { continue }
                let texts = field.parts(of: typed)
                let found = try await resolutions(of: texts.filter { !known.contains($0) }.compactMap(field.key))
                input[name] = field.text(
                    joining: try texts.map { text throws(AppError) in try found.id(for: text, in: field) })
            }
        }
        return input
    }

    func resolved(_ query: RecordQuery) async throws(AppError) -> RecordQuery {
        var query = query
        let conditions = query.filters.enumerated().compactMap { index, filter in
            filter.field.target == nil
                ? nil : filter.value.text.map { (index: index, field: filter.field, text: $0.trimmed) }
        }.filter { !$0.text.isEmpty }
        let found = try await resolutions(
            of: conditions.flatMap { _, field, text in Set([text] + field.listed(in: text)).compactMap(field.key) })
        for (index, field, text) in conditions {
            // First try the whole text as one name. If no record has that name, treat the text as a list of names.
            var texts = [text]
            if case .failure(let reason) = field.key(text).flatMap({ found[$0] }),
                case .noSuchRecord = reason.inputFault
            {
                texts = field.listed(in: text)
            }
            let ids = try texts.map { text throws(AppError) in FieldValue.text(try found.id(for: text, in: field)) }
            (query.filters[index].value, query.filters[index].alternatives) = (ids[0], Array(ids.dropFirst()))
        }
        return query
    }

    /// Replaces local ids with the server's ids in the record's sets of references. A set may still hold the local id
    /// of a record that has been sent since. A name resolves to the server's id, which would then not be found in the
    /// set.
    func withCurrentIDs(_ record: AnyRecord) async throws(AppError) -> AnyRecord {
        var record = record
        for (field, target, id) in record.fields.references where field.isSet && id.hasPrefix(AnyRecord.localPrefix) {
            if case .success(let current) = try await resolve([id], target).first {
                record.fields.replaceReference(id, with: current, in: field)
            }
        }
        return record
    }

}

extension ReferenceLookup.Resolutions {
    /// A text that was not looked up is an id already.
    fileprivate func id(for text: String, in field: FieldInfo) throws(AppError) -> String {
        switch field.key(text).flatMap({ self[$0] }) ?? .success(text) {
        case .success(let id): return id
        case .failure(let reason):
            try validate { $0.add([FieldError(field.name, reason)]) }
            return text
        }
    }
}

extension FieldInfo {
    fileprivate func key(_ text: String) -> RecordKey? { target.map { RecordKey(text, in: $0) } }

    /// Splits a condition's value into the names that it lists. The result is never empty. The value for a set field is
    /// not split, because `Condition` has already done that.
    fileprivate func listed(in text: String) -> [String] {
        let parts = isSet ? [] : TagList.tags(in: text)
        return parts.isEmpty ? [text] : parts
    }
    /// Splits the text that was typed for this field into one text for each reference.
    package func parts(of typed: String) -> [String] {
        isSet ? TagList.tags(in: typed) : [typed.trimmed].filter { !$0.isEmpty }
    }

    /// The reverse of `parts`.
    package func text(joining parts: [String]) -> String { isSet ? TagList.text(of: parts) : parts.joined() }
}
