public import EngineDomain
public import StrataDomain
public import StrataFakes
import Synchronization

extension Record where Fields: RecordFields {
    /// A record for a test. `moment` is the time of its creation and last change, in microseconds.
    public static func sample(_ id: String = "1", _ fields: Fields, version: Int = 1, at moment: Int = 0) -> Record {
        Record(
            id: id, fields: fields, version: version, createdAt: Timestamp(microseconds: moment),
            updatedAt: Timestamp(microseconds: moment))
    }

    /// Returns the next version of the record, as if another user had saved `change`.
    public func changed(_ change: (inout Fields) -> Void) -> Record {
        var record = self
        change(&record.fields)
        record.version += 1
        return record
    }
}

/// An in-memory collection. It filters, sorts and pages like the real repository, and rejects a write to an old
/// version. It has no access to other collections, so a reference sorts by its id.
public final class FakeRecordRepository: RecordRepository {
    /// The schema of the record type that was passed to `init`.
    public let schema: Schema
    /// Pauses or fails each read and write, and records the calls.
    public let behaviour = Behaviour()
    private let stored: Mutex<[AnyRecord]>
    private let broadcast = Broadcast()

    /// The schema comes from the records' type, so an empty array needs an explicit type.
    public init<Fields: RecordFields>(_ records: [Record<Fields>]) {
        schema = Fields.schema
        stored = Mutex(records.map(\.erased))
    }

    /// The stored records. Set this to simulate a change by another user.
    public var records: [AnyRecord] {
        get { stored.withLock { $0 } }
        set {
            stored.withLock { $0 = newValue }
            broadcast.send()
        }
    }

    /// Yields after each write, and whenever `records` is set.
    public func changes() -> AsyncStream<Void> { broadcast.listen() }

    /// A position that is not a number gives the first page.
    public func page(of query: RecordQuery, at position: PagePosition) async throws(AppError) -> Snapshot<
        Page<AnyRecord>
    > {
        let number = position.number ?? 1
        try await behaviour.perform("page \(number) \(query.text ?? "")".trimmed)
        return Snapshot(query.page(number, of: records))
    }

    /// Throws `notFound` if no record has the id.
    public func record(withID id: String) async throws(AppError) -> Snapshot<AnyRecord> {
        try await behaviour.perform("record \(id)")
        guard let record = records.first(where: { $0.id == id }) else {
            throw .notFound(.record(schema.name.singular, id: id))
        }
        return Snapshot(record)
    }

    /// A new record's id is "new" and a number. The idempotency key is ignored, so a repeated create adds a second
    /// record.
    public func save(_ write: Write, key: String) async throws(AppError) -> WriteResult<FieldValues> {
        try await behaviour.perform("save")
        let current = records.first { $0.id == write.base.id }
        guard write.isCreate || current?.version == write.base.version else { throw write.conflict(with: current) }
        var saved = write.base
        saved.id =
            current?.id
            ?? "new\((records.compactMap { Int($0.id.trimmingPrefix("new")) } + [records.count]).reduce(0, max) + 1)"
        saved.fields = write.mine ?? saved.fields
        saved.version += 1
        records =
            write.isCreate
            ? records + [saved] : records.compactMap { $0.id != saved.id ? $0 : write.isDelete ? nil : saved }
        return WriteResult(write.isDelete ? nil : saved)
    }
}

/// A collection's use case without a server. It does not validate input.
public struct FakeRecordUseCase<Fields: RecordFields>: RecordUseCase {
    /// Stores the records. Set its `records` to simulate a change by another user.
    public let repository: FakeRecordRepository
    /// The records that `cachedPage` returns, which a screen shows while a page is loading.
    public var cached: [Record<Fields>]?
    /// The repository's `behaviour`.
    public var behaviour: Behaviour { repository.behaviour }

    /// Puts the records in a new repository, with nothing cached.
    public init(_ records: [Record<Fields>] = []) { repository = FakeRecordRepository(records) }

    /// The repository's page, with typed records.
    public func page(_ number: Int, of query: RecordQuery) async throws(AppError) -> Snapshot<Page<Record<Fields>>> {
        try await repository.page(of: query, at: .number(number)).map { $0.map(Record.init) }
    }

    /// The records of the query's first page, which is all of them if it has no page size.
    public func stream(of query: RecordQuery) async throws(AppError) -> Snapshot<RecordStream> {
        try await repository.stream(of: query)
    }

    /// Returns all of `cached` as one page, for any page number and query.
    public func cachedPage(_ number: Int, of query: RecordQuery) -> Snapshot<Page<Record<Fields>>>? {
        cached.map {
            Snapshot(
                Page($0, number: 1, size: .max, totalCount: $0.count), from: .storedCopy(asOf: .now, isComplete: true))
        }
    }

    /// Throws `notFound` if no record has the id.
    public func record(withID id: String) async throws(AppError) -> Snapshot<Record<Fields>> {
        try await repository.record(withID: id).map(Record.init)
    }
    /// Always nil, even if `cached` has the record.
    public func cachedRecord(withID id: String) -> Snapshot<Record<Fields>>? { nil }
    /// Yields whenever the repository's records change.
    public func changes() -> AsyncStream<Void> { repository.changes() }
    /// The record as it is now.
    public func baseForWrite(to id: String) async throws(AppError) -> Record<Fields> {
        try await record(withID: id).value
    }
    /// Saves at once. Validation errors in the input are ignored.
    public func add(_ input: RecordInput) async throws(AppError) -> WriteResult<Fields> {
        try await save(.creating(Fields.schema.apply(input, to: nil).values))
    }
    /// Throws a conflict if the record was changed or deleted after `base` was read.
    public func delete(_ base: Record<Fields>) async throws(AppError) -> WriteResult<Fields> {
        try await save(.delete(base.erased))
    }

    /// Edits `shown` or, if that is nil, the current record. An old version causes a conflict, and is never merged.
    public func edit(_ id: String, shown: Record<Fields>?, _ input: RecordInput) async throws(AppError) -> WriteResult<
        Fields
    > {
        let base = if let shown { shown.erased } else { try await baseForWrite(to: id).erased }
        return try await save(.edit(base, to: Fields.schema.apply(input, to: base.fields).values))
    }

    /// Saves the action's input as a plain edit.
    public func perform(_ action: RecordAction<Fields>, on id: String, shown: Record<Fields>?) async throws(AppError)
        -> WriteResult<Fields>
    {
        let base = if let shown { shown } else { try await baseForWrite(to: id) }
        return try await edit(id, shown: base, action.input(for: base))
    }

    private func save(_ write: Write) async throws(AppError) -> WriteResult<Fields> {
        WriteResult(try await repository.save(write, key: "").record.map(Record.init))
    }
}
