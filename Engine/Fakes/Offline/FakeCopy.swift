import EngineDomain
import StrataDomain

/// One collection of a `FakeStore`.
struct FakeCopy: StoredCopy {
    let store: FakeStore
    let name: CollectionName
    private var copy: FakeStore.Copy { store.read { $0.copies[name] ?? FakeStore.Copy() } }

    func state() -> CopyState { copy.state }
    func updateState(_ change: (inout CopyState) -> Void) throws(AppError) {
        var new = state()
        change(&new)
        if new != state() { try write { change(&$0.state) } }
    }
    func forget() throws(AppError) {
        try write { copy in
            let restores = copy.state.restores
            copy = FakeStore.Copy()
            copy.state.restores = restores
        }
    }
    func atomicallyUnflushed(_ work: () throws(AppError) -> Void) throws(AppError) { try store.atomically(work) }
    func changes() -> AsyncStream<Void> { store.changes.listen() }

    func apply(_ changes: [Change]) throws(AppError) {
        try write { copy in
            for change in changes {
                if let record = change.record,
                    copy.deleted.contains(record.id) || copy.records[record.id].map(record.contradicts) == true
                {
                    copy.rechecks[record.id] = copy.rechecks[record.id] ?? Recheck(id: record.id)
                    continue
                }
                if change.record == nil { copy.deleted.insert(change.id) }
                copy.records[change.id] = change.record?.completed(by: copy.records[change.id])
            }
        }
    }

    func overwrite(_ change: Change) throws(AppError) {
        try write { copy in
            if change.record == nil { copy.deleted.insert(change.id) } else { copy.deleted.remove(change.id) }
            copy.rechecks[change.id] = nil
            copy.records[change.id] = change.record
        }
    }

    func rechecks() -> [Recheck] { copy.rechecks.values.sorted { $0.id < $1.id } }

    func add(_ rechecks: [Recheck]) throws(AppError) {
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

    func forEachConfirmedRecord(where filters: [Filter], _ body: (AnyRecord) throws(AppError) -> Void) throws(AppError)
    {
        var query = RecordQuery(pageSize: nil)
        query.filters = filters
        for record in query.page(1, of: Array(copy.records.values)).elements { try body(record) }
    }

    func forEachRecord(of query: RecordQuery, _ body: (AnyRecord) throws(AppError) -> Void) throws(AppError) {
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
            FakeCopy(store: store, name: target).record(withID: (try? store.currentID(for: id)) ?? id)?.title
        }
    }

    private func write(_ change: (inout FakeStore.Copy) -> Void) throws(AppError) {
        try store.write { change(&$0.copies[name, default: FakeStore.Copy()]) }
    }

}
