/// How a write ended, when it did not end in an error.
public enum WriteResult: Equatable, Sendable {
    /// The server has it. The item is nil after a delete.
    case saved(Item?)
    /// It is on disk and has not left. `reason` is what kept it, unless the user chose to work offline.
    case queued(Item?, entry: Int, reason: AppError?)
    case unchanged(Item)

    public var item: Item? {
        switch self {
        case .saved(let item), .queued(let item, _, _): item
        case .unchanged(let item): item
        }
    }
}

/// Adds, edits and deletes items.
public protocol EditItemsUseCase: Sendable {
    func add(_ input: ItemInput, _ policy: OfflinePolicy) async throws(AppError) -> WriteResult
    /// `shown` is the item as the user last saw it, if they have.
    func edit(_ id: ItemID, shown: Item?, _ input: ItemInput, _ policy: OfflinePolicy) async throws(AppError)
        -> WriteResult
    /// The item that a delete would be based on, so that a front end can ask first.
    func itemToDelete(_ id: ItemID, shown: Item?, _ policy: OfflinePolicy) async throws(AppError) -> Item
    func delete(_ base: Item, _ policy: OfflinePolicy) async throws(AppError) -> WriteResult
    /// The checksum of the item in the stored copy, for a later `requireUnchanged`.
    func storedChecksum(of id: ItemID) -> Int?
    /// Call it before a failed write is repeated. Throws `conflict` if the item has changed since that failure.
    func requireUnchanged(_ id: ItemID, since failure: RecordedFailure, _ policy: OfflinePolicy) async throws(AppError)
}

/// Puts every write in the outbox before anything is sent.
public struct OutboxedItemEdits: EditItemsUseCase {
    private let catalogue: Catalogue
    private var store: any ItemStore { catalogue.store }

    public init(catalogue: Catalogue) { self.catalogue = catalogue }

    public func add(_ input: ItemInput, _ policy: OfflinePolicy) async throws(AppError) -> WriteResult {
        try await submit(.creating(try validated(input, over: nil)), policy, isBaseFresh: true)
    }

    public func edit(_ id: ItemID, shown: Item?, _ input: ItemInput, _ policy: OfflinePolicy) async throws(AppError)
        -> WriteResult
    {
        _ = try validated(input, over: shown?.fields ?? .unlikeAnyInput)
        if let corrected = try correctRejectedWrite(to: id, with: input) { return try await finish(corrected, policy) }
        let base = try await base(for: id, shown: shown, policy)
        let mine = try validated(input, over: base.fields)
        guard mine == base.fields else {
            return try await submit(.edit(base, to: mine), policy, isBaseFresh: shown == nil && policy == .never)
        }
        // The input matches what the user saw. That is "no change" only if the item still looks like that.
        let current = shown == nil ? base : try await self.base(for: id, shown: nil, policy)
        if try validated(input, over: current.fields) == current.fields {
            guard let waiting = lastUnsentWrite(to: id) else { return .unchanged(current) }
            return try await finish(waiting, policy)
        }
        throw AppError.conflict(.overtaken(.edit(base, to: mine), theirs: current)).noted()
    }

    public func itemToDelete(_ id: ItemID, shown: Item?, _ policy: OfflinePolicy) async throws(AppError) -> Item {
        if case .delete(let item) = lastUnsentWrite(to: id)?.write { return item }
        return try await base(for: id, shown: shown, policy)
    }

    func base(for id: ItemID, shown: Item?, _ policy: OfflinePolicy) async throws(AppError) -> Item {
        try validate { $0.id(id.description) }
        if let shown { return shown }
        do throws(AppError) {
            if policy == .always { return try catalogue.storedItem(id) }
            do { return try await catalogue.freshItem(id).value } catch {
                if error.isRefusal { try await catalogue.confirmThatTheAPIAnswers() }
                throw error
            }
        } catch {
            if policy == .whenUnreachable, error.isOutage, let item = try? catalogue.storedItem(id) { return item }
            throw error.noted()
        }
    }

    public func delete(_ base: Item, _ policy: OfflinePolicy) async throws(AppError) -> WriteResult {
        guard let waiting = lastUnsentWrite(to: base.id), waiting.write.mine == nil else {
            return try await submit(.delete(base), policy, isBaseFresh: false)
        }
        return try await finish(waiting, policy)
    }

    public func storedChecksum(of id: ItemID) -> Int? { try? catalogue.storedItem(id).checksum }

    /// The checksum shows a change made from this machine whatever the clocks say. The time shows one made elsewhere.
    public func requireUnchanged(_ id: ItemID, since failure: RecordedFailure, _ policy: OfflinePolicy)
        async throws(AppError)
    {
        let stored = try? catalogue.storedItem(id)
        let isChangedHere = failure.itemChecksum.map { $0 != stored?.checksum } ?? (stored?.isPending == true)
        let current = try await base(for: id, shown: nil, policy)
        if isChangedHere || current.updatedAt > failure.time { throw AppError.conflict(.changedSinceFailure).noted() }
    }

    /// A rejected write holds up every later one to its item. So an edit joins it, and it is queued again.
    private func correctRejectedWrite(to id: ItemID, with input: ItemInput) throws(AppError) -> OutboxEntry? {
        guard let entries = try? store.entries(for: store.currentID(for: id)), case .rejected = entries.first?.state
        else { return nil }
        return try store.atomically { () throws(AppError) in
            let entries = try store.entries(for: store.currentID(for: id))
            guard let first = entries.first, case .rejected = first.state, entries.allSatisfy({ $0.write.mine != nil }),
                var item = OutboxEntry.overlay(entries, on: nil)
            else { return nil }
            item.fields = try validated(input, over: item.fields)
            item.isPending = false
            let write: Write = first.write.isCreate ? .create(item) : .edit(first.write.base, to: item.fields)
            let corrected = OutboxEntry(number: first.number, write: write, key: OutboxEntry.newKey(), state: .queued)
            for later in entries.dropFirst() { try store.removeEntry(later.number) }
            try store.update(corrected)
            return corrected
        }
    }

    /// If the store cannot be read, the write that follows reports it.
    private func lastUnsentWrite(to id: ItemID) -> OutboxEntry? {
        try? store.entries(for: store.currentID(for: id)).last
    }

    /// The user has repeated a write that is still in the outbox. It is neither made twice nor called done.
    private func finish(_ entry: OutboxEntry, _ policy: OfflinePolicy) async throws(AppError) -> WriteResult {
        if entry.isParked(on: catalogue.capabilities) {
            throw AppError.conflict(.heldUp(byEntry: entry.number)).noted()
        }
        if policy == .always { return queued(entry, reason: nil) }
        return try await SettlingOutbox(catalogue: catalogue).retry(entry.number)
    }

    private func validated(_ input: ItemInput, over current: ItemFields?) throws(AppError) -> ItemFields {
        var fields = ItemFields.unlikeAnyInput
        try validate { fields = $0.item(input, over: current) }
        return fields
    }

    private func submit(_ write: Write, _ policy: OfflinePolicy, isBaseFresh: Bool) async throws(AppError)
        -> WriteResult
    {
        do throws(AppError) {
            if policy == .always { return queued(try enqueue(write), reason: nil) }
            // Taken before the entry exists, so that no other sender can settle it without this user hearing how.
            let turn: any SendingTurn
            do { turn = try await store.takeSendingTurn() } catch {
                guard policy == .whenUnreachable, case .storage(.busy, _) = error else { throw error }
                return queued(try enqueue(write), reason: error)
            }
            defer { turn.end() }
            return try await send(try enqueue(write), with: OutboxSender(catalogue, trustsCopy: isBaseFresh), policy)
        } catch { throw error.noted() }
    }

    private func send(_ entry: OutboxEntry, with sender: OutboxSender, _ policy: OfflinePolicy) async throws(AppError)
        -> WriteResult
    {
        let delivery: OutboxSender.Delivery
        do { delivery = try await sender.send(through: entry) } catch {
            // The store failed with the entry in it, so a later sync may still send it.
            if case .outcomeUnknown = error { throw error }
            throw .outcomeUnknown(cause: error, entry: entry.number)
        }
        guard case .left(let left, let error) = delivery else { return .saved(delivery.savedItem) }
        if left.state == .unknown { throw error }
        if left.state == .queued, policy == .whenUnreachable { return queued(left, reason: error) }
        // The user is here to learn that nothing was saved, so nothing is kept.
        // If it cannot be taken out, a later sync may still send it.
        do { try store.atomically { () throws(AppError) in try store.discard(left) } } catch {
            throw .outcomeUnknown(cause: error, entry: left.number)
        }
        throw error
    }

    private func enqueue(_ write: Write) throws(AppError) -> OutboxEntry {
        try store.atomically { () throws(AppError) in
            try store.noteBegun()
            return try store.enqueue(
                write.readdressed(to: try store.currentID(for: write.itemID)), key: OutboxEntry.newKey())
        }
    }

    /// The entry is on disk by now, so a failure to read its item back must not say otherwise.
    private func queued(_ entry: OutboxEntry, reason: AppError?) -> WriteResult {
        .queued(try? store.item(withID: entry.write.itemID), entry: entry.number, reason: reason?.noted())
    }
}

extension ItemFields {
    /// Stands in for an item that has not been fetched yet, so that input is checked before any request.
    fileprivate static let unlikeAnyInput = ItemFields(name: "\0", price: .zero)
}
