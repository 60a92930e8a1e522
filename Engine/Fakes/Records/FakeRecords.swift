public import Domain
public import EngineDomain
public import Fakes
import Synchronization

extension Record where Fields: RecordFields {
    public static func sample(_ id: String = "1", _ fields: Fields, version: Int = 1, at moment: Int = 0) -> Record {
        Record(
            id: id, fields: fields, version: version, createdAt: Timestamp(microseconds: moment),
            updatedAt: Timestamp(microseconds: moment))
    }

    /// The next version, as someone else would have saved it.
    public func changed(_ change: (inout Fields) -> Void) -> Record {
        var record = self
        change(&record.fields)
        record.version += 1
        return record
    }
}

/// A collection in memory. It filters, sorts and pages as the real one does, and refuses a write to an old version.
/// It knows no other collection, so a reference sorts by its id.
public final class FakeRecordRepository: RecordRepository {
    public let schema: Schema
    public let behaviour = Behaviour()
    private let stored: Mutex<[AnyRecord]>
    private let broadcast = Broadcast()

    public init<Fields: RecordFields>(_ records: [Record<Fields>]) {
        schema = Fields.schema
        stored = Mutex(records.map(\.erased))
    }

    /// Setting it is a change by someone else.
    public var records: [AnyRecord] {
        get { stored.withLock { $0 } }
        set {
            stored.withLock { $0 = newValue }
            broadcast.send()
        }
    }

    public func changes() -> AsyncStream<Void> { broadcast.listen() }

    public func page(of query: RecordQuery, at position: PagePosition) async throws(AppError) -> Snapshot<
        Page<AnyRecord>
    > {
        let number = position.number ?? 1
        try await behaviour.perform("page \(number) \(query.text ?? "")".trimmed)
        return Snapshot(query.page(number, of: records))
    }

    public func record(withID id: String) async throws(AppError) -> Snapshot<AnyRecord> {
        try await behaviour.perform("record \(id)")
        guard let record = records.first(where: { $0.id == id }) else {
            throw .notFound(.record(schema.name.singular, id: id))
        }
        return Snapshot(record)
    }

    public func save(_ write: Write, key: String) async throws(AppError) -> WriteResult<FieldValues> {
        try await behaviour.perform("save")
        let current = records.first { $0.id == write.base.id }
        guard write.isCreate || current?.version == write.base.version else { throw write.conflict(with: current) }
        var saved = write.base
        saved.id = current?.id ?? "new\(records.count + 1)"
        saved.fields = write.mine ?? saved.fields
        saved.version += 1
        records =
            write.isCreate
            ? records + [saved] : records.compactMap { $0.id != saved.id ? $0 : write.isDelete ? nil : saved }
        return WriteResult(write.isDelete ? nil : saved)
    }
}

/// A collection's use case with no server behind it. It does not validate.
public struct FakeRecordUseCase<Fields: RecordFields>: RecordUseCase {
    public let repository: FakeRecordRepository
    /// What shows while a page is loading.
    public var cached: [Record<Fields>]?
    public var behaviour: Behaviour { repository.behaviour }

    public init(_ records: [Record<Fields>] = []) { repository = FakeRecordRepository(records) }

    public func page(_ number: Int, of query: RecordQuery) async throws(AppError) -> Snapshot<Page<Record<Fields>>> {
        try await repository.page(of: query, at: .number(number)).map { $0.map(Record.init) }
    }

    public func stream(of query: RecordQuery) async throws(AppError) -> Snapshot<RecordStream> {
        try await repository.stream(of: query)
    }

    public func cachedPage(_ number: Int, of query: RecordQuery) -> Snapshot<Page<Record<Fields>>>? {
        cached.map {
            Snapshot(
                Page($0, number: 1, size: .max, totalCount: $0.count), from: .storedCopy(asOf: .now, isComplete: true))
        }
    }

    public func record(withID id: String) async throws(AppError) -> Snapshot<Record<Fields>> {
        try await repository.record(withID: id).map(Record.init)
    }
    public func cachedRecord(withID id: String) -> Snapshot<Record<Fields>>? { nil }
    public func changes() -> AsyncStream<Void> { repository.changes() }
    public func baseForWrite(to id: String) async throws(AppError) -> Record<Fields> {
        try await record(withID: id).value
    }
    public func add(_ input: RecordInput) async throws(AppError) -> WriteResult<Fields> {
        try await save(.creating(Fields.schema.apply(input, to: nil).values))
    }
    public func delete(_ base: Record<Fields>) async throws(AppError) -> WriteResult<Fields> {
        try await save(.delete(base.erased))
    }

    public func edit(_ id: String, shown: Record<Fields>?, _ input: RecordInput) async throws(AppError) -> WriteResult<
        Fields
    > {
        let base = if let shown { shown.erased } else { try await baseForWrite(to: id).erased }
        return try await save(.edit(base, to: Fields.schema.apply(input, to: base.fields).values))
    }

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
