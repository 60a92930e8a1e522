/// Lists, shows, adds, edits and deletes the records of one collection.
///
/// Any request may throw `unauthorized`, `unsupported` or an outage error (see `AppError.isOutage`). A write throws
/// `outcomeUnknown` if it may have been saved. It throws any other error only if it was not saved.
public protocol RecordUseCase<Fields>: Sendable {
    associatedtype Fields: RecordFields

    /// - Returns: The page with this number or, if the query has no page size, every record.
    func page(_ number: Int, of query: RecordQuery) async throws(AppError) -> Snapshot<Page<Record<Fields>>>
    /// Use this for a query without a page size, when the records are only printed and need not stay in memory.
    /// - Returns: Every record that matches.
    func stream(of query: RecordQuery) async throws(AppError) -> Snapshot<RecordStream>
    /// - Returns: A stored page to show while `page(_:of:)` is loading, or nil if there is none.
    func cachedPage(_ number: Int, of query: RecordQuery) -> Snapshot<Page<Record<Fields>>>?
    /// - Returns: The record, and whether it came from the server or the stored copy.
    /// - Throws: `notFound`, or `invalidInput` if `id` is not a valid id.
    func record(withID id: String) async throws(AppError) -> Snapshot<Record<Fields>>
    /// - Returns: A stored record to show while `record(withID:)` is loading, or nil if there is none.
    func cachedRecord(withID id: String) -> Snapshot<Record<Fields>>?
    /// - Returns: A stream that yields when this process has changed the collection, or has learnt of a change.
    func changes() -> AsyncStream<Void>

    /// - Returns: The latest available state of the record, for example to show when the user confirms a delete.
    /// - Throws: `notFound`.
    func baseForWrite(to id: String) async throws(AppError) -> Record<Fields>
    /// - Returns: The record as it was saved or queued.
    /// - Throws: `invalidInput`.
    func add(_ input: RecordInput) async throws(AppError) -> WriteResult<Fields>
    /// - Parameters:
    ///   - shown: The record as the user last saw it, or nil. A change that the user has not seen is never overwritten.
    ///   - input: The new values. A name such as `price+` or `price-` increases or decreases a value.
    /// - Returns: The record as it was saved or queued, or the status `unchanged`.
    /// - Throws: `invalidInput`, `notFound` or `conflict`.
    func edit(_ id: String, shown: Record<Fields>?, _ input: RecordInput) async throws(AppError) -> WriteResult<Fields>
    /// Like `edit`, but the action supplies the change.
    /// - Returns: The record as it was saved or queued, or the status `unchanged`.
    /// - Throws: The same errors as `edit`.
    func perform(_ action: RecordAction<Fields>, on id: String, shown: Record<Fields>?) async throws(AppError)
        -> WriteResult<Fields>

    /// - Returns: Whether the delete was saved or queued.
    /// - Throws: `conflict` if the record has changed since `base`, or if other records refer to it.
    func delete(_ base: Record<Fields>) async throws(AppError) -> WriteResult<Fields>
}

extension RecordUseCase {
    /// Checks that a write which failed can be repeated without undoing a later one.
    /// - Parameter checksum: The record's checksum on this machine when the write failed. Nil if it was not stored.
    /// - Throws: `conflict` if the record has changed since, or if there is no checksum to compare with.
    public func requireUnchanged(_ id: String, since checksum: Int?) async throws(AppError) {
        guard try await baseForWrite(to: id).erased.checksum == checksum else { throw .conflict(.changedSinceFailure) }
    }
}

/// Validates the input against the collection's schema, and then calls the repository.
public struct DefaultRecordUseCase<Fields: RecordFields>: RecordUseCase {
    let repository: any RecordRepository
    let titles: ReferenceTitles
    let references: ReferenceLookup

    /// `others` are the collections that this one may refer to.
    public init(repository: any RecordRepository, others: [any RecordRepository] = []) {
        self.repository = repository
        titles = ReferenceTitles(repositories: others)
        references = ReferenceLookup(in: others)
    }

    /// Turns names in the filters into ids, and adds the titles of the records that are referred to.
    public func page(_ number: Int, of query: RecordQuery) async throws(AppError) -> Snapshot<Page<Record<Fields>>> {
        try validate { $0.add(query.errors(inPage: number)) }
        var page = try await repository.page(of: try await references.resolved(query), at: .number(number))
        page.value.elements = await titles.adding(to: page.value.elements)
        return page.map { $0.map(Record.init) }
    }

    /// Also returns nil if a filter names a referenced record that cannot be found among the stored records.
    public func cachedPage(_ number: Int, of query: RecordQuery) -> Snapshot<Page<Record<Fields>>>? {
        guard query.errors(inPage: number).isEmpty else { return nil }
        var query = query
        for (index, filter) in query.filters.enumerated() {
            guard let others = titles.repositories.first(where: { $0.schema.name == filter.field.target }),
                let text = filter.value.text
            else { continue }
            guard filter.alternatives.isEmpty, let id = others.cachedID(for: text) else { return nil }
            query.filters[index].value = .text(id)
        }
        return repository.cachedPage(of: query, at: .number(number))?.map {
            $0.map { Record(titles.addingCached(to: $0)) }
        }
    }

    /// Adds the titles of the referenced records.
    public func record(withID id: String) async throws(AppError) -> Snapshot<Record<Fields>> {
        try validate { $0.id(id) }
        var record = try await repository.record(withID: id)
        record.value = await titles.adding(to: [record.value])[0]
        return record.map(Record.init)
    }

    /// Adds the titles of the referenced records that are stored. No request is made.
    public func cachedRecord(withID id: String) -> Snapshot<Record<Fields>>? {
        repository.cachedRecord(withID: id)?.map { Record(titles.addingCached(to: $0)) }
    }

    /// Also yields for a change to a collection that this one refers to, since records show those titles.
    public func changes() -> AsyncStream<Void> {
        let targets = Fields.schema.fields.compactMap(\.target)
        let others = titles.repositories.filter { targets.contains($0.schema.name) }
        guard !others.isEmpty else { return repository.changes() }
        let (merged, merger) = AsyncStream.makeStream(of: Void.self, bufferingPolicy: .bufferingNewest(1))
        let relays = ([repository] + others).map { $0.changes() }.map { changes in
            Task { for await _ in changes { merger.yield() } }
        }
        merger.onTermination = { _ in for relay in relays { relay.cancel() } }
        return merged
    }

    /// Throws `invalidInput`, before any request, if `id` is not a valid id.
    public func baseForWrite(to id: String) async throws(AppError) -> Record<Fields> {
        try validate { $0.id(id) }
        return Record(try await repository.baseForWrite(to: id))
    }

    /// A field that the input leaves out takes its default, unless it is required.
    public func add(_ input: RecordInput) async throws(AppError) -> WriteResult<Fields> {
        // Validate once before resolving the references, so that invalid input is reported without any request.
        _ = try applying(input, to: nil)
        return try await save(.creating(try applying(try await references.resolved(input, in: Fields.schema), to: nil)))
    }

    /// If `shown` is nil, reads the record first and uses it as the base of the edit.
    public func edit(_ id: String, shown: Record<Fields>?, _ input: RecordInput) async throws(AppError) -> WriteResult<
        Fields
    > {
        try await edit(id, shown: shown, input, as: nil)
    }

    /// If the action would change nothing in `shown`, reads the record again and applies the action to the latest
    /// state.
    public func perform(_ action: RecordAction<Fields>, on id: String, shown: Record<Fields>?) async throws(AppError)
        -> WriteResult<Fields>
    {
        // The action may look done in `shown`, but someone may have reversed it since the record was shown.
        let base = if let shown, !action.input(for: shown).isEmpty { shown } else { try await baseForWrite(to: id) }
        return try await edit(id, shown: base, action.input(for: base), as: action.name)
    }

    private func edit(_ id: String, shown: Record<Fields>?, _ input: RecordInput, as action: String?)
        async throws(AppError) -> WriteResult<Fields>
    {
        // Errors that do not depend on the record's values are reported before any request.
        if shown == nil { try validate { $0.add(Fields.schema.errors(inEdit: input)) } }
        let seen = if let shown { shown } else { try await baseForWrite(to: id) }
        let base = try await references.withCurrentIDs(seen.erased)
        let input = try await references.resolved(input, in: Fields.schema, over: base.fields)
        var write = Write.edit(base, to: try applying(input, to: base.fields))
        write.notes.computedFields = Adjustment(input).computedFields(in: Fields.schema)
        write.notes.adjustedTags = Adjustment(input).adjustedTags(in: Fields.schema)
        write.notes.action = action
        // An action may increment a number. So another user's change to that number is a conflict, even if both changes
        // give the same value.
        if action != nil { write.notes.computedFields = Set(write.writtenFields.filter(\.kind.isNumber).map(\.name)) }
        guard shown != nil, write.changesNothing else { return try await save(write) }
        // The input matches what the user saw. The edit can be skipped only if the input also matches the latest state
        // of the record.
        let current = try await references.withCurrentIDs(baseForWrite(to: id).erased)
        guard Fields.schema.apply(input, to: current.fields).values == current.fields else {
            throw write.conflict(with: current)
        }
        return try await save(.edit(current, to: current.fields))
    }

    /// The delete is based on `base` as it is given, so pass what the user has seen.
    public func delete(_ base: Record<Fields>) async throws(AppError) -> WriteResult<Fields> {
        try await save(.delete(base.erased))
    }

    private func applying(_ input: RecordInput, to current: FieldValues?) throws(AppError) -> FieldValues {
        let result = Fields.schema.apply(input, to: current)
        try validate { $0.add(result.errors) }
        return result.values
    }

    private func save(_ write: Write) async throws(AppError) -> WriteResult<Fields> {
        let result = try await repository.save(write, key: uniqueID())
        var typed = WriteResult(result.record.map(Record<Fields>.init), result.status)
        typed.write = write
        return typed
    }
}
