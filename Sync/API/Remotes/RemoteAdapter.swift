import StrataSyncCore
import StrataSyncSQLite

/// Lets the core use an app's typed remote.
struct RemoteAdapter<Model: SyncModel>: RecordServer {
    /// How long a write that is under way may continue after its sync has been cancelled.
    private static var gracePeriod: Duration { .seconds(2) }

    let remote: any Remote<Model>
    let model: ModelSchema<Model>
    let database: StandaloneDatabase
    let updatesInParts = true

    var schema: Schema { model.schema }
    private var feed: (any FeedRemote<Model>)? { remote as? any FeedRemote<Model> }
    var listingInterval: Duration? { feed?.reportsDeletes == false ? .seconds(86_400) : nil }

    var guarantees: ServerGuarantees {
        var all = ServerGuarantees.trustedAnswers
        if remote.guarantees.contains(.idempotencyKeys) { all.insert(.idempotencyKeys) }
        if remote.guarantees.contains(.versions) { all.insert(.versions) }
        return all
    }

    // MARK: Reading

    func page(at position: PagePosition, size: Int) async throws -> Page<AnyRecord> {
        let page = try await reading { try await remote.list(cursor: position.cursor) }
        var ids = Set<String>(minimumCapacity: page.records.count)
        for record in page.records where !ids.insert(record.id).inserted { throw SyncError.repeatedID(record.id) }
        let (records, unreadable) = try convert(page.records)
        return Page(records, next: .cursor(page.next), hasMore: page.next != nil, unreadable: unreadable)
    }

    func record(withID id: String) async throws -> AnyRecord {
        let found = try await reading {
            do { return try await remote.fetch(id: id) } catch RemoteError.status(404, _), RemoteError.status(410, _) {
                return nil
            }
        }
        guard let found else { throw SyncError.notFound(.record(schema.name.singular, id: id)) }
        guard found.id == id else { throw badReply("fetch(id: \"\(id)\") returned the record \(found.id).") }
        do { return try convert(found) } catch SyncStoreError.invalidValue(let field, _) {
            throw SyncError.unreadableField(field)
        }
    }

    func feed(after cursor: String?, limit: Int) async throws -> Page<Change> {
        guard let feed else { throw SyncError.noFeed }
        let page = try await reading { try await feed.changes(after: cursor) }
        // If a page has several changes of one record, a delete wins. Otherwise the last change does.
        var seen = Set(page.deleted)
        let (records, unreadable) = try convert(
            page.records.reversed().filter { seen.insert($0.id).inserted }.reversed())
        return Page(
            records.map(Change.upsert) + page.deleted.map(Change.delete), next: .cursor(page.cursor),
            hasMore: page.hasMore, unreadable: unreadable)
    }

    func findCreated(by write: Write, key: String) async throws -> CreateSearch {
        guard let value = try? sendable(write.base.fields, of: write) else { return .cannotTell }
        do {
            return try await remote.findCreated(value, key: key).map { .found(try convert($0)) } ?? .didNotArrive
        } catch is CannotSearch, RemoteError.status(404, _), RemoteError.status(410, _) {
            // A 404 does not show whether the create never arrived, or someone has deleted its record since.
            return .cannotTell
        } catch { throw SyncError(reading: error) }
    }

    private func reading<Value>(_ request: () async throws -> Value) async throws -> Value {
        if Task.isCancelled { throw SyncError.cancelled }
        do { return try await request() } catch { throw SyncError(reading: error) }
    }

    // MARK: Writing

    func canResendCreate(key: String) -> Bool { true }

    func send(_ write: Write, key: String) async throws -> AnyRecord? {
        let value = try write.mine.map { try sendable($0, of: write) }
        let old = write.isCreate ? nil : try sendable(write.base.fields, of: write)
        let base = old.map { RemoteRecord(id: write.base.id, value: $0, version: write.base.versionTag) }
        if Task.isCancelled { throw SyncError.cancelled }
        let saved: RemoteRecord<Model>?
        do {
            saved = try await withGracePeriod(Self.gracePeriod) { [remote] in
                guard let base else { return try await remote.create(value ?? Model(), key: key) }
                if let value { return try await remote.update(base, to: value, key: key) }
                try await remote.delete(base, key: key)
                return nil
            }
        } catch { throw SyncError(writing: error) }
        do {
            if let saved, let base, saved.id != base.id {
                throw badReply("An update of \(base.id) returned the record \(saved.id).")
            }
            return try saved.map(convert)
        } catch { throw SyncError.outcomeUnknown(cause: .unreadableReply(ErrorCause(error))) }
    }

    /// The model to pass to the remote, with its values that stay on the device.
    /// - Throws: A refusal, if a value that must be sent does not decode. Sending its default instead would lose data.
    private func sendable(_ values: FieldValues, of write: Write) throws -> Model {
        var (value, notLoaded) = model.model(from: values)
        // A create that is older than one of its fields has that field's default.
        notLoaded.removeAll { $0.isReadOnly || write.isCreate && values[$0] == .unknown }
        guard notLoaded.isEmpty else {
            throw SyncError.refusedWithCode(SyncProblem.reason(forChangedFields: notLoaded.map(\.name)))
        }
        guard !model.deviceOnly.isEmpty else { return value }
        let key = RecordKey(try database.firstID(of: write.base.id, in: schema.name), in: schema.name)
        for column in model.deviceOnly {
            _ = column.field.decode(try database.deviceValue(of: column.info, for: key), &value)
        }
        return value
    }

    // MARK: Converting

    /// A record with a value that cannot be stored does not keep the other records from being stored.
    private func convert(_ records: [RemoteRecord<Model>]) throws -> ([AnyRecord], [UnreadableRow]) {
        var unreadable: [UnreadableRow] = []
        let readable = try records.compactMap { record in
            do { return try convert(record) } catch SyncStoreError.invalidValue(let field, _) {
                unreadable.append(UnreadableRow(id: record.id, field: field))
                return nil
            }
        }
        return (readable, unreadable)
    }

    private func convert(_ record: RemoteRecord<Model>) throws -> AnyRecord {
        guard !record.id.isEmpty, !record.id.hasPrefix(AnyRecord.localPrefix) else {
            throw badReply("“\(record.id)” cannot be used as an id.")
        }
        var converted = AnyRecord(
            id: record.id, fields: try model.values(of: record.value), version: 1, createdAt: .notGiven,
            updatedAt: .notGiven)
        converted.versionTag = record.version
        return converted
    }

    private func badReply(_ reason: String) -> SyncError {
        .unreadableReply(ErrorCause(SyncStoreError.badReply("\(schema.name.plural): \(reason)")))
    }
}
