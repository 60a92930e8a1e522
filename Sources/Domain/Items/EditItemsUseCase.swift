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
}

/// Puts every write in the outbox before anything is sent.
public struct OutboxedItemEdits: EditItemsUseCase {
    private let catalogue: Catalogue
    private var store: any ItemStore { catalogue.store }

    public init(catalogue: Catalogue) { self.catalogue = catalogue }

    public func add(_ input: ItemInput, _ policy: OfflinePolicy) async throws(AppError) -> WriteResult {
        try await submit(.creating(try validated(input, over: nil)), policy)
    }

    public func edit(_ id: ItemID, shown: Item?, _ input: ItemInput, _ policy: OfflinePolicy) async throws(AppError)
        -> WriteResult
    {
        _ = try validated(input, over: shown?.fields ?? .unlikeAnyInput)
        let base = try await base(for: id, shown: shown, policy)
        let mine = try validated(input, over: base.fields)
        guard mine == base.fields else { return try await submit(.edit(base, to: mine), policy) }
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
        do {
            return policy == .always ? try catalogue.storedItem(id) : try await catalogue.freshItem(id).value
        } catch {
            if policy == .whenUnreachable, error.isOutage, let item = try? catalogue.storedItem(id) { return item }
            throw error.noted()
        }
    }

    public func delete(_ base: Item, _ policy: OfflinePolicy) async throws(AppError) -> WriteResult {
        guard let waiting = lastUnsentWrite(to: base.id), waiting.write.mine == nil else {
            return try await submit(.delete(base), policy)
        }
        return try await finish(waiting, policy)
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

    private func submit(_ write: Write, _ policy: OfflinePolicy) async throws(AppError) -> WriteResult {
        do throws(AppError) {
            if policy == .always { return queued(try enqueue(write), reason: nil) }
            // Taken before the entry exists, so that no other sender can settle it without this user hearing how.
            let turn: any SendingTurn
            do { turn = try await store.takeSendingTurn() } catch {
                guard policy == .whenUnreachable, case .storage(.busy, _) = error else { throw error }
                return queued(try enqueue(write), reason: error)
            }
            defer { turn.end() }
            return try await send(try enqueue(write), policy)
        } catch { throw error.noted() }
    }

    private func send(_ entry: OutboxEntry, _ policy: OfflinePolicy) async throws(AppError) -> WriteResult {
        let delivery: OutboxSender.Delivery
        do { delivery = try await OutboxSender(catalogue).send(through: entry) } catch {
            // The store failed with the entry in it, so a later sync may still send it.
            if case .outcomeUnknown = error { throw error }
            throw .outcomeUnknown(cause: error, entry: entry.number)
        }
        guard case .left(let left, let error) = delivery else { return .saved(delivery.savedItem) }
        if left.state == .unknown { throw error }
        if left.state == .queued, policy == .whenUnreachable { return queued(left, reason: error) }
        // The user is here to learn that nothing was saved, so nothing is kept.
        // If it cannot be taken out, a later sync may still send it.
        do { try store.removeEntry(left.number) } catch { throw .outcomeUnknown(cause: error, entry: left.number) }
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
