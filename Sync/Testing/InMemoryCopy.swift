import StrataSyncCore

/// One collection of an `InMemoryStore`.
struct InMemoryCopy: StoredCopy {
    let store: InMemoryStore
    let name: CollectionName
    private var copy: InMemoryStore.Copy { store.read { $0.copies[name] ?? InMemoryStore.Copy() } }

    func state() -> CopyState { copy.state }
    func updateState(_ change: (inout CopyState) -> Void) throws {
        var new = state()
        change(&new)
        if new != state() { try write { change(&$0.state) } }
    }
    func forget() throws {
        try write { copy in
            let (restores, marker) = (copy.state.restores, copy.marker)
            copy = InMemoryStore.Copy()
            (copy.state.restores, copy.marker) = (restores, marker)
        }
    }
    func atomicallyUnflushed(_ work: () throws -> Void) throws { try store.atomically(work) }
    func changes() -> AsyncStream<Void> { store.changes.listen() }

    func apply(_ changes: [Change]) throws {
        try write { copy in
            for change in changes {
                if let record = change.record,
                    copy.deleted.contains(record.id) || copy.records[record.id].map(record.contradicts) == true
                {
                    copy.rechecks[record.id] = copy.rechecks[record.id] ?? Recheck(id: record.id)
                    continue
                }
                if change.record == nil { copy.deleted.insert(change.id) }
                copy.store(change.record?.completed(by: copy.records[change.id]), as: change.id)
            }
        }
    }

    func overwrite(_ change: Change) throws {
        try write { copy in
            if change.record == nil { copy.deleted.insert(change.id) } else { copy.deleted.remove(change.id) }
            copy.rechecks[change.id] = nil
            copy.store(change.record, as: change.id)
        }
    }

    func marker() -> Int { copy.marker }
    func hasStored(_ id: String, since marker: Int) -> Bool { copy.storedAt[id] ?? 0 > marker }

    func rechecks() -> [Recheck] { copy.rechecks.values.sorted { $0.id < $1.id } }

    func add(_ rechecks: [Recheck]) throws {
        try write { copy in
            for recheck in rechecks where recheck.unreadableField != nil || copy.rechecks[recheck.id] == nil {
                copy.rechecks[recheck.id] = recheck
            }
        }
    }

    func confirmedRecord(withID id: String) -> AnyRecord? { copy.records[id] }
    func newestConfirmedRecord(except ids: Set<String>) -> AnyRecord? {
        copy.records.values.filter { !ids.contains($0.id) }.max { $0.updatedAt < $1.updatedAt }
    }

    func forEachConfirmedID(storedSince marker: Int, _ body: (String) -> Void) {
        for id in copy.records.keys where hasStored(id, since: marker) { body(id) }
    }

    func idsLacking(_ fields: [FieldInfo]) -> [String] {
        copy.records.values.filter { record in fields.contains { record.fields[$0] == .unknown } }.map(\.id).sorted()
    }
    func confirmedRecords(firstStoredAfterSending entry: OutboxEntry) -> [AnyRecord] {
        let earlier = store.read { $0.idsBeforeSending[entry.number] ?? [] }
        return RecordQuery(pageSize: nil).page(1, of: copy.records.values.filter { !earlier.contains($0.id) }).elements
    }

    func confirmedCount() -> Int {
        Set(copy.records.keys).union(rechecks().filter { $0.unreadableField != nil }.map(\.id)).count
    }

    func forEachConfirmedRecord(where filters: [Filter], _ body: (AnyRecord) throws -> Void) throws {
        var query = RecordQuery(pageSize: nil)
        query.filters = filters
        for record in query.page(1, of: Array(copy.records.values)).elements { try body(record) }
    }

    func forEachRecord(of query: RecordQuery, _ body: (AnyRecord) throws -> Void) throws {
        var whole = query
        whole.pageSize = nil
        for record in page(1, of: whole).elements { try body(record) }
    }

    func record(withID id: String) -> AnyRecord? {
        OutboxEntry.overlay(store.entries(for: id, in: name, limit: .max), on: confirmedRecord(withID: id))
    }

    func page(_ number: Int, of query: RecordQuery) -> Page<AnyRecord> {
        let ids = Set(copy.records.keys).union(store.entries.filter { $0.collection == name }.map(\.write.base.id))
        return query.page(number, of: ids.compactMap(record)) { target, id in
            InMemoryCopy(store: store, name: target).record(withID: (try? store.currentID(for: id)) ?? id)?.title
        }
    }

    private func write(_ change: (inout InMemoryStore.Copy) -> Void) throws {
        try store.write { change(&$0.copies[name, default: InMemoryStore.Copy()]) }
    }

}

extension InMemoryStore.Copy {
    fileprivate mutating func store(_ record: AnyRecord?, as id: String) {
        guard records[id] != record else { return }
        marker += 1
        (records[id], storedAt[id]) = (record, marker)
    }
}
