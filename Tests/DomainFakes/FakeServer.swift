@testable import Domain

/// The reference API's rules for items, in memory, with a network that can be told to fail.
actor FakeServer: ItemRepository {
    enum Mishap: Equatable {
        case none
        /// The request does not arrive.
        case refuse(AppError)
        /// The write is saved, and its reply is lost.
        case loseReply
        /// The request is lost after it has left, so the client cannot tell this from a lost reply.
        case loseRequest
        /// A gateway refuses this request and all later ones, until the next plan.
        case gateway(AppError)
    }

    static let outage = AppError.networkUnavailable(.refused)
    private(set) var changes: [(number: Int, change: Change)] = []
    /// Every write that took effect, in order, with the item before it.
    private(set) var applied: [(before: Item?, after: Item?)] = []
    private(set) var requests = 0
    private let honoursKeys: Bool
    private var replies: [String: Item?] = [:]
    private var mishaps: [Mishap] = []
    private var listeners: [AsyncStream<Void>.Continuation] = []
    private var isDown = false
    private var keepsSockets = true
    private var lastNumber = 0
    private var backup: (changes: [(number: Int, change: Change)], replies: [String: Item?]) = ([], [:])
    /// A write that holds this text always fails, as if it met a 500.
    private var poison: String?

    init(_ items: [Item] = [], honoursKeys: Bool = true) {
        changes = items.enumerated().map { ($0 + 1, .upsert($1)) }
        lastNumber = items.count
        self.honoursKeys = honoursKeys
    }

    var items: [Item] {
        changes.compactMap(\.change.item).sorted {
            ($0.createdAt, $0.id.description) < ($1.createdAt, $1.id.description)
        }
    }

    /// What happens to the next requests, in turn.
    func plan(_ mishaps: Mishap...) { self.mishaps = mishaps }

    func setDown(_ isDown: Bool) {
        self.isDown = isDown
        if isDown { for listener in listeners { listener.finish() } }
    }

    func closeSocketsAtOnce() { keepsSockets = false }
    func failWrites(holding text: String?) { poison = text }
    func makeBackup() { backup = (changes, replies) }
    /// The feed goes on accepting later cursors, and has no news for them.
    func restoreBackup() { (changes, replies) = backup }

    /// A change by someone else.
    func put(_ change: Change) {
        lastNumber += 1
        let number = lastNumber
        changes.removeAll { $0.change.id == change.id }
        changes.append((number, change))
        for listener in listeners { listener.yield() }
    }

    func items(matching query: ItemQuery, at position: PagePosition) throws(AppError) -> Page<Item> {
        try arrive()
        let (size, number) = (query.pageSize ?? 20, position.number ?? position.cursor.flatMap { Int($0) } ?? 1)
        var page = Page(
            Array(items.dropFirst((number - 1) * size).prefix(size)), number: number, size: size,
            totalCount: items.count)
        if position.number == nil { page.next = .cursor(String(number + 1)) }
        return page
    }

    func item(withID id: ItemID) throws(AppError) -> Item {
        try arrive()
        return try current(id)
    }

    func create(_ fields: ItemFields, key: String) throws(AppError) -> Item {
        var item = Item.sample("s\(applied.count + 1)", at: applied.count + 1)
        item.fields = fields
        return try write(key, over: nil) { _ in item }!
    }

    func update(_ base: Item, to fields: ItemFields, key: String) throws(AppError) -> Item {
        try write(key, over: base) {
            $0?.changed { $0 = $0.taking(fields.fields(differingFrom: base.fields), from: fields) }
        }!
    }

    func delete(_ base: Item, key: String) throws(AppError) { _ = try write(key, over: base) { _ in nil } }

    func changes(after cursor: String?, limit: Int) throws(AppError) -> Page<Change> {
        try arrive()
        guard let start = Int(cursor ?? "0") else { throw .invalid(Field("after"), .refusedByServer(nil)) }
        let later = changes.filter { $0.number > start }
        return Page(
            later.prefix(limit).map(\.change), next: .cursor(String(later.prefix(limit).last?.number ?? start)),
            hasMore: later.count > limit)
    }

    func listen(onSignal: @escaping @Sendable () -> Void) async throws(AppError) {
        try arrive()
        let (signals, listener) = AsyncStream.makeStream(of: Void.self)
        listeners.append(listener)
        onSignal()
        guard keepsSockets else { return }
        for await _ in signals { onSignal() }
    }

    private func write(_ key: String, over base: Item?, _ change: (Item?) -> Item?) throws(AppError) -> Item? {
        let lost = AppError.outcomeUnknown(cause: .networkUnavailable(.connectionLost))
        let mishap = try arrive(isWrite: true)
        if mishap == .loseRequest { throw lost }
        if replies[key] == nil || !honoursKeys {
            var before: Item?
            if let base { before = try current(base.id) }
            guard before?.version == base?.version else { throw .conflict(.refused) }
            var after = change(before)
            after?.updatedAt = Timestamp(microseconds: 1_000_000 + lastNumber)
            if let poison, [after?.fields.name, after?.fields.description].contains(poison) {
                throw .outcomeUnknown(cause: .server(.failed(status: 500)))
            }
            put(after.map(Change.upsert) ?? .delete(base!.id))
            applied.append((before, after))
            replies[key] = .some(after)
        }
        if mishap == .loseReply { throw lost }
        return replies[key]!
    }

    @discardableResult
    private func arrive(isWrite: Bool = false) throws(AppError) -> Mishap {
        requests += 1
        if isDown { throw Self.outage }
        let mishap = mishaps.isEmpty ? .none : mishaps.removeFirst()
        if case .refuse(let error) = mishap { throw error }
        if case .gateway(let error) = mishap {
            mishaps = [mishap]
            throw error
        }
        guard isWrite || mishap == .none else { throw .networkUnavailable(.connectionLost) }
        return mishap
    }

    private func current(_ id: ItemID) throws(AppError) -> Item {
        guard let item = changes.first(where: { $0.change.id == id })?.change.item else { throw .notFound(.item(id)) }
        return item
    }
}
