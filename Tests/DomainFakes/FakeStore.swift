import Foundation

@testable import Domain

/// An `ItemStore` in memory. DataTests holds it to the same contract as the SQLite one.
final class FakeStore: ItemStore, @unchecked Sendable {
    private struct State {
        var copy = CopyState()
        var items: [ItemID: Item] = [:]
        var deleted: Set<ItemID> = []
        var rechecks: [ItemID: Recheck] = [:]
        var ids: [ItemID: ItemID] = [:]
        var outbox: [OutboxEntry] = []
        var lastNumber = 0
        var imports: [String: ClosedRange<Int>] = [:]
    }

    private struct Turn: SendingTurn {
        func end() {}
    }

    private let lock = NSRecursiveLock()
    private var state = State()
    private var depth = 0
    /// How many more commits succeed before the disk is full.
    var commitsLeft = Int.max

    func atomically<Value>(_ work: () throws(AppError) -> Value) throws(AppError) -> Value {
        lock.lock()
        depth += 1
        defer {
            depth -= 1
            lock.unlock()
        }
        let before = state
        do throws(AppError) {
            let value = try work()
            guard depth > 1 || commitsLeft > 0 else { throw .storage(.full, path: "fake") }
            if depth == 1 { commitsLeft -= 1 }
            return value
        } catch {
            state = before
            throw error
        }
    }

    private func read<Value>(_ work: (State) -> Value) -> Value { lock.withLock { work(state) } }
    private func write<Value>(_ work: (inout State) -> Value) throws(AppError) -> Value {
        try atomically { work(&state) }
    }

    func copyState() -> CopyState { read(\.copy) }
    func setCopyState(_ copy: CopyState) throws(AppError) { try write { $0.copy = copy } }

    func apply(_ changes: [Change]) throws(AppError) {
        try write { state in
            for change in changes {
                if let item = change.item,
                    state.deleted.contains(item.id) || state.items[item.id].map(item.contradicts) == true
                {
                    state.rechecks[item.id] = state.rechecks[item.id] ?? Recheck(id: item.id)
                    continue
                }
                if change.item == nil { state.deleted.insert(change.id) }
                state.items[change.id] = change.item
            }
        }
    }

    func overwrite(_ change: Change) throws(AppError) {
        try write { state in
            if change.item == nil { state.deleted.insert(change.id) } else { state.deleted.remove(change.id) }
            state.rechecks[change.id] = nil
            state.items[change.id] = change.item
        }
    }

    func rechecks() -> [Recheck] { read { $0.rechecks.values.sorted { $0.id.description < $1.id.description } } }

    func add(_ rechecks: [Recheck]) throws(AppError) {
        try write { state in
            for recheck in rechecks where recheck.unreadableField != nil || state.rechecks[recheck.id] == nil {
                state.rechecks[recheck.id] = recheck
            }
        }
    }

    func confirmedCount() -> Int {
        read { Set($0.items.keys).union($0.rechecks.values.filter { $0.unreadableField != nil }.map(\.id)).count }
    }

    func newestConfirmedItem() -> Item? { read { $0.items.values.max { $0.updatedAt < $1.updatedAt } } }
    func confirmedItem(withID id: ItemID) -> Item? { read { $0.items[id] } }

    func forEachConfirmedItem(_ body: (Item) throws(AppError) -> Void) throws(AppError) {
        for item in sorted(read { Array($0.items.values) }, by: ItemQuery()) { try body(item) }
    }

    func forgetCopy() throws(AppError) {
        try write { ($0.items, $0.deleted, $0.rechecks, $0.copy) = ([:], [], [:], CopyState()) }
    }
    func indexForSearch() {}

    func item(withID id: ItemID) -> Item? { OutboxEntry.overlay(entries(for: id), on: confirmedItem(withID: id)) }

    func items(matching query: ItemQuery, page: Int) -> Page<Item> {
        let found = read { Set($0.items.keys).union($0.outbox.map(\.write.itemID)) }.compactMap(item).filter { item in
            let texts = [item.fields.name, item.fields.description] + item.fields.tags
            return query.category ?? item.fields.category == item.fields.category
                && query.tag.map(item.fields.tags.contains) != false
                && query.text.map { text in texts.contains { folded($0).firstRange(of: folded(text)) != nil } } != false
        }
        let size = query.pageSize ?? max(1, found.count)
        return Page(
            Array(sorted(found, by: query).dropFirst((page - 1) * size).prefix(size)), number: page, size: size,
            totalCount: found.count)
    }

    func currentID(for id: ItemID) -> ItemID { read { $0.ids[id] ?? id } }
    func wasCreatedHere(_ id: ItemID) -> Bool { read { $0.ids.values.contains(id) } }
    func recordID(_ id: ItemID, for localID: ItemID) throws(AppError) { try write { $0.ids[localID] = id } }

    func enqueue(_ new: Write, key: String) throws(AppError) -> OutboxEntry {
        try write { state in
            state.lastNumber += 1
            state.outbox.append(OutboxEntry(number: state.lastNumber, write: new, key: key, state: .queued))
            return state.outbox.last!
        }
    }

    func update(_ entry: OutboxEntry) throws(AppError) {
        try write { $0.outbox = $0.outbox.map { $0.number == entry.number ? entry : $0 } }
    }
    func removeEntry(_ number: Int) throws(AppError) { try write { $0.outbox.removeAll { $0.number == number } } }
    func entries(from number: Int, limit: Int) -> [OutboxEntry] {
        read { Array($0.outbox.filter { $0.number >= number }.prefix(limit)) }
    }
    func entries(for id: ItemID) -> [OutboxEntry] { read { $0.outbox.filter { $0.write.itemID == id } } }
    func unsentCount() -> Int { read(\.outbox.count) }
    func takeSendingTurn() -> any SendingTurn { Turn() }
    func importedEntries(digest: String) -> ClosedRange<Int>? { read { $0.imports[digest] } }
    func recordImport(digest: String, entries: ClosedRange<Int>) throws(AppError) {
        try write { $0.imports[digest] = entries }
    }

    var outbox: [OutboxEntry] { read(\.outbox) }
    var visible: [Item] { items(matching: ItemQuery(pageSize: nil), page: 1).elements }

    private func folded(_ text: String) -> [UInt8] {
        Array(text.folding(options: .caseInsensitive, locale: nil).precomposedStringWithCanonicalMapping.utf8)
    }

    private func sorted(_ items: [Item], by query: ItemQuery) -> [Item] {
        func key(_ item: Item) -> [Int] {
            switch query.sortKey {
            case .name: folded(item.fields.name).map(Int.init)
            case .price: [item.fields.price.cents]
            case .createdAt: [item.createdAt.microseconds]
            case .updatedAt: [item.updatedAt.microseconds]
            }
        }
        return items.sorted {
            key($0) == key($1)
                ? $0.id.description < $1.id.description
                : key($0).lexicographicallyPrecedes(key($1)) != query.isDescending
        }
    }
}

final class FakeArchive: CopyArchive {
    let saved = Locked<[[Item]]>([])

    func save(_ store: any ItemStore) throws(AppError) -> String {
        var items: [Item] = []
        try store.forEachConfirmedItem { items.append($0) }
        saved.update { [items] in $0.append(items) }
        return "saved"
    }
}

/// One user's machine: a store, and the item use cases over it and a server.
struct Client {
    let store = FakeStore()
    let archive = FakeArchive()
    let server: FakeServer
    var capabilities = Capabilities.all

    var catalogue: Catalogue { Catalogue(server: server, store: store, archive: archive, capabilities: capabilities) }
    var edit: OutboxedItemEdits { OutboxedItemEdits(catalogue: catalogue) }
    var browse: StoredThenFreshItems { StoredThenFreshItems(catalogue: catalogue) }
    var outbox: SettlingOutbox { SettlingOutbox(catalogue: catalogue) }

    @discardableResult
    func sync() async throws(AppError) -> SyncReport { try await SendThenRefresh(catalogue: catalogue).sync() }
}
