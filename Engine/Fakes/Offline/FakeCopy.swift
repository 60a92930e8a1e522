import Domain
import EngineDomain
import Foundation

/// One collection of a `FakeStore`.
struct FakeCopy: StoredCopy {
    let store: FakeStore
    let name: CollectionName
    private var copy: FakeStore.Copy { store.read { $0.copies[name] ?? FakeStore.Copy() } }

    func state() -> CopyState { copy.state }
    func setState(_ state: CopyState) throws(AppError) { try write { $0.state = state } }
    func forget() throws(AppError) {
        try write { copy in
            let restores = copy.state.restores
            copy = FakeStore.Copy()
            copy.state.restores = restores
        }
    }
    func indexForSearch() {}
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
    func confirmedCount() -> Int {
        Set(copy.records.keys).union(rechecks().filter { $0.unreadableField != nil }.map(\.id)).count
    }

    func forEachConfirmedRecord(where filters: [Filter], _ body: (AnyRecord) throws(AppError) -> Void) throws(AppError)
    {
        for record in sorted(Array(copy.records.values), by: RecordQuery())
        where filters.allSatisfy({ keeps($0, record) }) {
            try body(record)
        }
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
        let found = ids.compactMap(record).filter { matches($0, query) }
        let size = query.pageSize ?? max(1, found.count)
        return Page(
            Array(sorted(found, by: query).dropFirst((number - 1) * size).prefix(size)), number: number, size: size,
            totalCount: found.count)
    }

    private func write(_ change: (inout FakeStore.Copy) -> Void) throws(AppError) {
        try store.write { change(&$0.copies[name, default: FakeStore.Copy()]) }
    }

    private func matches(_ record: AnyRecord, _ query: RecordQuery) -> Bool {
        func texts(_ field: FieldInfo) -> [String] { record.fields[field].list ?? [record.fields.text(of: field)] }
        guard query.filters.allSatisfy({ keeps($0, record) }) else { return false }
        guard let text = query.text else { return true }
        return record.schema.fields.filter(\.isSearched).flatMap(texts).contains {
            folded($0).firstRange(of: folded(text)) != nil
        }
    }

    private func keeps(_ filter: Filter, _ record: AnyRecord) -> Bool {
        let value = record.fields[filter.field]
        func key(_ value: FieldValue) -> [Int] {
            value.number.map { [$0] } ?? folded((value.text ?? "").evenlySpaced).map(Int.init)
        }
        let wanted = key(filter.value)
        let hasTag = value.list.map {
            $0.contains(where: (filter.value.text ?? "").isSameTag) || $0.isEmpty && wanted.isEmpty
        }
        switch filter.comparison {
        case .equal: return hasTag ?? (key(value) == wanted)
        case .notEqual: return !(hasTag ?? (key(value) == wanted))
        case .less: return key(value).lexicographicallyPrecedes(wanted)
        case .atLeast: return !key(value).lexicographicallyPrecedes(wanted)
        case .greater: return wanted.lexicographicallyPrecedes(key(value))
        case .atMost: return !wanted.lexicographicallyPrecedes(key(value))
        case .contains:
            return (value.list?.map(FieldValue.text) ?? [value]).contains { key($0).firstRange(of: wanted) != nil }
        }
    }

    private func folded(_ text: String) -> [UInt8] {
        Array(text.folding(options: .caseInsensitive, locale: nil).precomposedStringWithCanonicalMapping.utf8)
    }

    private func sorted(_ records: [AnyRecord], by query: RecordQuery) -> [AnyRecord] {
        func key(_ record: AnyRecord) -> [Int] {
            switch query.order {
            case .field(let field):
                record.fields[field].number.map { [$0] } ?? folded(record.fields.text(of: field)).map(Int.init)
            case .createdAt: [record.createdAt.microseconds]
            case .updatedAt: [record.updatedAt.microseconds]
            }
        }
        return records.sorted {
            key($0) == key($1) ? $0.id < $1.id : key($0).lexicographicallyPrecedes(key($1)) != query.isDescending
        }
    }
}
