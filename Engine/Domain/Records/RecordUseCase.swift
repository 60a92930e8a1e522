/// Lists, shows, adds, edits and deletes the records of one collection.
///
/// Any request may throw `unauthorized`, `unsupported` or an outage. A write throws `outcomeUnknown` if it may have been
/// saved, and any other error only if it was not.
public protocol RecordUseCase<Fields>: Sendable {
    associatedtype Fields: RecordFields

    /// - Returns: The page with this number or, if the query has no page size, every record.
    func page(_ number: Int, of query: RecordQuery) async throws(AppError) -> Snapshot<Page<Record<Fields>>>
    /// For a query with no page size, whose records are to be printed and not kept.
    /// - Returns: Every record that matches.
    func stream(of query: RecordQuery) async throws(AppError) -> Snapshot<RecordStream>
    /// - Returns: Something to show while `page` is under way, if there is anything.
    func cachedPage(_ number: Int, of query: RecordQuery) -> Snapshot<Page<Record<Fields>>>?
    /// - Returns: The record, and whether it came from the server or the stored copy.
    /// - Throws: `notFound`, or `invalidInput` for what is no id.
    func record(withID id: String) async throws(AppError) -> Snapshot<Record<Fields>>
    /// - Returns: Something to show while `record` is under way, if there is anything.
    func cachedRecord(withID id: String) -> Snapshot<Record<Fields>>?
    /// - Returns: A stream that yields when this process has changed the collection, or has learnt of a change.
    func changes() -> AsyncStream<Void>

    /// - Returns: The latest state that can be had, as to ask about before a delete.
    /// - Throws: `notFound`.
    func baseForWrite(to id: String) async throws(AppError) -> Record<Fields>
    /// - Returns: The record as it was saved or queued.
    /// - Throws: `invalidInput`.
    func add(_ input: RecordInput) async throws(AppError) -> WriteResult<Fields>
    /// - Parameters:
    ///   - shown: The record as the user last saw it, if they have. What they have not seen is never overwritten.
    ///   - input: It may raise or lower a value, under a name such as `price+`.
    /// - Returns: The record as it was saved or queued, or that nothing changed.
    /// - Throws: `invalidInput`, `notFound` or `conflict`.
    func edit(_ id: String, shown: Record<Fields>?, _ input: RecordInput) async throws(AppError) -> WriteResult<Fields>
    /// As `edit`, with the change that an action makes.
    /// - Returns: The record as it was saved or queued, or that nothing changed.
    /// - Throws: What `edit` does.
    func perform(_ action: RecordAction<Fields>, on id: String, shown: Record<Fields>?) async throws(AppError)
        -> WriteResult<Fields>

    /// - Returns: Whether it was deleted or queued.
    /// - Throws: `conflict` if the record has changed since `base`, or others refer to it.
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

/// Validates by the collection's table, then asks the repository.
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

    /// Nil too if a filter's reference cannot be resolved from what is stored.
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

    /// Adds the titles of the records that it refers to.
    public func record(withID id: String) async throws(AppError) -> Snapshot<Record<Fields>> {
        try validate { $0.id(id) }
        var record = try await repository.record(withID: id)
        record.value = await titles.adding(to: [record.value])[0]
        return record.map(Record.init)
    }

    /// Adds those titles of its references that are stored. No request is made.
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

    /// Throws `invalidInput`, before any request, for what is no id.
    public func baseForWrite(to id: String) async throws(AppError) -> Record<Fields> {
        try validate { $0.id(id) }
        return Record(try await repository.baseForWrite(to: id))
    }

    /// A field that the input leaves out takes its default, unless it is required.
    public func add(_ input: RecordInput) async throws(AppError) -> WriteResult<Fields> {
        // What is wrong whatever the references mean is reported before any request.
        _ = try applying(input, to: nil)
        return try await save(.creating(try applying(try await references.resolved(input, in: Fields.schema), to: nil)))
    }

    /// With nothing shown, it reads the record first and bases the edit on that.
    public func edit(_ id: String, shown: Record<Fields>?, _ input: RecordInput) async throws(AppError) -> WriteResult<
        Fields
    > {
        try await edit(id, shown: shown, input, as: nil)
    }

    /// If the action would change nothing in `shown`, it reads the record again and works from that.
    public func perform(_ action: RecordAction<Fields>, on id: String, shown: Record<Fields>?) async throws(AppError)
        -> WriteResult<Fields>
    {
        // What looked done may have been taken back since.
        let base = if let shown, !action.input(for: shown).isEmpty { shown } else { try await baseForWrite(to: id) }
        return try await edit(id, shown: base, action.input(for: base), as: action.name)
    }

    private func edit(_ id: String, shown: Record<Fields>?, _ input: RecordInput, as action: String?)
        async throws(AppError) -> WriteResult<Fields>
    {
        // What is wrong whatever the record holds is reported before any request.
        if shown == nil { try validate { $0.add(Fields.schema.errors(inEdit: input)) } }
        let seen = if let shown { shown } else { try await baseForWrite(to: id) }
        let base = try await references.withCurrentIDs(seen.erased)
        let input = try await references.resolved(input, in: Fields.schema, over: base.fields)
        var write = Write.edit(base, to: try applying(input, to: base.fields))
        write.notes.computedFields = Adjustment(input).computedFields(in: Fields.schema)
        write.notes.adjustedTags = Adjustment(input).adjustedTags(in: Fields.schema)
        write.notes.action = action
        // It may have counted, so someone else's change to the same number is a conflict, even if it looks alike.
        if action != nil { write.notes.computedFields = Set(write.writtenFields.filter(\.kind.isNumber).map(\.name)) }
        guard shown != nil, write.changesNothing else { return try await save(write) }
        // The input matches what the user saw. That is no change only if the record still looks like that.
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
