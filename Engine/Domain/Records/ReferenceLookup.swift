import Domain

/// Resolves the references in a form or a query, each in the collection that it leads to.
struct ReferenceLookup: Sendable {
    let resolve:
        @Sendable (_ text: String, _ target: CollectionName) async throws(AppError) -> ReferenceResolver.Resolution

    /// A collection that is not among the repositories is left to the server.
    init(in repositories: [any RecordRepository]) {
        resolve = { text, target async throws(AppError) in
            try await repositories.first { $0.schema.name == target }?.resolve(text) ?? .success(text)
        }
    }

    /// For copies that have just been brought up to date.
    init(inCopiesOf engine: SyncEngine) {
        resolve = { text, target throws(AppError) in
            var resolver = ReferenceResolver(try engine.collection(target.plural))
            return try resolver.resolve(text)
        }
    }

    /// A reference that `current` has already is left as it is.
    func resolved(_ input: RecordInput, in schema: Schema, over current: FieldValues? = nil) async throws(AppError)
        -> RecordInput
    {
        var input = input
        for field in schema.editableFields where field.target != nil {
            let known = current?[field].ids ?? []
            for name in field.isSet ? [field.name, field.name + "+", field.name + "-"] : [field.name] {
                guard let typed = input[name] else { continue }
                var ids: [String] = []
                for text in field.parts(of: typed) {
                    ids.append(known.contains(text) ? text : try await id(for: text, in: field))
                }
                input[name] = field.text(joining: ids)
            }
        }
        return input
    }

    func resolved(_ query: RecordQuery) async throws(AppError) -> RecordQuery {
        var query = query
        for (index, filter) in query.filters.enumerated() where filter.field.target != nil {
            guard let text = filter.value.text?.trimmed, !text.isEmpty else { continue }
            var ids: [FieldValue] = []
            for text in try await parts(of: text, in: filter.field) {
                ids.append(.text(try await id(for: text, in: filter.field)))
            }
            (query.filters[index].value, query.filters[index].alternatives) = (ids[0], Array(ids.dropFirst()))
        }
        return query
    }

    /// A condition may list several records, unless the whole of it names one.
    private func parts(of text: String, in field: FieldInfo) async throws(AppError) -> [String] {
        let parts = TagList.tags(in: text)
        guard let target = field.target, !field.isSet, !parts.isEmpty, parts != [text],
            case .failure(let reason) = try await resolve(text, target), case .noSuchRecord = reason.inputFault
        else { return [text] }
        return parts
    }

    /// A set may still hold the local id of a record that has been sent since. A name would then not find it there.
    func withCurrentIDs(_ record: AnyRecord) async throws(AppError) -> AnyRecord {
        var record = record
        for (field, target, id) in record.fields.references where field.isSet && id.hasPrefix(AnyRecord.localPrefix) {
            if case .success(let current) = try await resolve(id, target) {
                record.fields.replaceReference(id, with: current, in: field)
            }
        }
        return record
    }

    private func id(for text: String, in field: FieldInfo) async throws(AppError) -> String {
        guard let target = field.target else { return text }
        switch try await resolve(text, target) {
        case .success(let id): return id
        case .failure(let reason):
            try validate { $0.add([FieldError(field.name, reason)]) }
            return text
        }
    }
}

extension FieldInfo {
    /// What was typed for each of its references.
    package func parts(of typed: String) -> [String] {
        isSet ? TagList.tags(in: typed) : [typed.trimmed].filter { !$0.isEmpty }
    }

    /// The reverse of `parts`.
    package func text(joining parts: [String]) -> String { isSet ? TagList.text(of: parts) : parts.joined() }
}
