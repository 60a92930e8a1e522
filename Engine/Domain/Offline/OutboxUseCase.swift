/// Lists the unsent writes, and lets the user retry, discard or resolve them. A method that takes an entry number
/// throws `EngineError.noOutboxEntry` if there is no such entry.
public protocol OutboxUseCase: Sendable {
    /// Works even if the server is unreachable.
    /// - Returns: Every entry, in order, as a stream that uses constant memory.
    /// - Throws: `storage`.
    func stream() async throws(AppError) -> OutboxStream
    /// - Returns: Each entry's number, and what the user must do about the entry. No request is made.
    /// - Throws: `storage`.
    func numbers() throws(AppError) -> [(number: Int, need: OutboxNeed)]

    /// Sends an entry again, with the same idempotency key.
    /// - Returns: The record as it was saved.
    /// - Throws: The error that keeps the entry in the outbox. If a resend could create a duplicate, throws
    ///   `outcomeUnknown`, and the entry needs `resolve`.
    func retry(_ number: Int) async throws(AppError) -> WriteResult<FieldValues>
    /// Discards all of these entries. If the call fails or is cancelled, no entry is discarded.
    /// - Returns: The discarded entries, in order. Discarding a create also discards the later writes to its record.
    func discard(_ numbers: [Int]) async throws(AppError) -> [OutboxEntry]
    /// Resolves a conflict, or a create whose outcome is unknown and that cannot be resent. For a write with values
    /// that no longer fit the schema, `theirs` sends the write without those values.
    /// - Parameter yielded: With `mine`, the conflicting fields that keep the server's value anyway.
    /// - Returns: The record as it was saved or queued.
    /// - Throws: `invalidInput` if the entry has nothing to resolve, or if the collection's rules forbid that side.
    ///   Also throws the same errors as `retry`.
    func resolve(_ number: Int, for side: Merge.Side, except yielded: [String]) async throws(AppError) -> WriteResult<
        FieldValues
    >
}

/// What the user must do about an outbox entry.
public enum OutboxNeed: Sendable {
    /// The entry can be sent again unchanged.
    case retry
    /// The entry is in conflict, and the user must choose a side.
    case side
    /// The user must look at this entry individually, because a wrong choice would duplicate a change or lose a value.
    /// The entry may have been saved and cannot be resent safely, or it has values that no longer fit the schema.
    case inspection
}

extension OutboxUseCase {
    /// Discards one entry.
    /// - Returns: The discarded entries. Discarding a create also discards the later writes to its record.
    public func discard(_ number: Int) async throws(AppError) -> [OutboxEntry] { try await discard([number]) }
    /// - Returns: The entries for which `isWanted` returns true, in order. By default, all entries.
    /// - Throws: `storage`.
    public func lines(where isWanted: @Sendable (OutboxLine) -> Bool = { _ in true }) async throws(AppError)
        -> [OutboxLine]
    {
        var lines: [OutboxLine] = []
        try await stream().forEachLine { if isWanted($0) { lines.append($0) } }
        return lines
    }
}

/// Changes entries only while it holds the outbox lock, so that no entry changes while it is being sent.
public struct DefaultOutboxUseCase: OutboxUseCase {
    private let engine: SyncEngine
    private var outbox: any Outbox { engine.outbox }

    /// Serves the engine's one outbox, for all its collections.
    package init(engine: SyncEngine) { self.engine = engine }

    /// If a create has an unknown outcome and cannot be resent, first tries to sync its collection to find likely
    /// matches.
    public func stream() async throws(AppError) -> OutboxStream {
        try await engine.mappingAsync {
            var doubted: Set<CollectionName> = []
            if !engine.store.collections.allSatisfy({ $0.guarantees.contains(.idempotencyKeys) }) {
                try outbox.forEachEntry(among: .everyEntry) {
                    if engine.store.isDoubtfulCreate($0) { doubted.insert($0.collection) }
                }
            }
            // Ignore a failed sync, because the outbox must be readable offline. The likely matches then come from the
            // stored copy as it is.
            for name in doubted { try? await refresh(name) }
            return OutboxStream { body throws(AppError) in
                try engine.mapping {
                    let holds = try engine.commands.holds()
                    try outbox.forEachEntry(among: .everyEntry) { entry in
                        if Task.isCancelled { throw AppError.cancelled }
                        body(try line(for: entry, holds: holds))
                    }
                }
            }
        }
    }

    private func line(for entry: OutboxEntry, holds: [ClosedRange<Int>]) throws -> OutboxLine {
        let holder = entry.state == .queued ? try outbox.entry(blocking: entry) : nil
        let parent = holder.flatMap {
            $0.write.base.key != entry.write.base.key && engine.store.isParked($0) ? $0 : nil
        }
        var line = OutboxLine(
            entry: entry, isParked: engine.store.isParked(entry) || parent != nil, waitsFor: parent,
            likelyMatches: try engine.store.likelyMatches(for: entry))
        line.problem = (entry.problem ?? parent?.blockedError).map(engine.mapError)
        line.schemaMismatch = entry.write.schemaMismatch.map(engine.mapError)
        line.isHeld = holds.cover(entry)
        return line
    }

    /// Reads the whole outbox once.
    public func numbers() throws(AppError) -> [(number: Int, need: OutboxNeed)] {
        try engine.mapping {
            var numbers: [(number: Int, need: OutboxNeed)] = []
            try outbox.forEachEntry(among: .everyEntry) { entry in
                var (isConflict, mayRunTwice) = (false, false)
                if case .conflict(let theirs) = entry.state {
                    (isConflict, mayRunTwice) = (true, entry.write.isCumulative && entry.write.isLostOrUndone(theirs))
                }
                let needsInspection =
                    mayRunTwice || entry.write.notes.resultAlreadyOnServer || engine.store.isDoubtfulCreate(entry)
                    || entry.write.schemaMismatch != nil
                numbers.append((entry.number, needsInspection ? .inspection : isConflict ? .side : .retry))
            }
            return numbers
        }
    }

    /// Sends even a parked or held entry. Does not send an entry with values that no longer fit the schema.
    public func retry(_ number: Int) async throws(AppError) -> WriteResult<FieldValues> {
        try await engine.mappingAsync {
            try await withEntry(number) { entry in
                if let mismatch = entry.write.schemaMismatch { throw SyncError.parked(entry: number, reason: mismatch) }
                let hasKeys = try engine.store.collection(entry.collection).guarantees.contains(.idempotencyKeys)
                if engine.store.isDoubtfulCreate(entry), !hasKeys {
                    throw AppError.outcomeUnknown(cause: nil, entry: number)
                }
                return try await resend(entry)
            }
        }
    }

    /// Discarding a create also parks the writes that refer to its record, so those writes then wait for the user.
    public func discard(_ numbers: [Int]) async throws(AppError) -> [OutboxEntry] {
        try await engine.mappingAsync {
            let lock = try await outbox.lock()
            defer { lock.release() }
            return try outbox.atomically {
                let wasJobInterrupted = try !engine.holds.interruptedJobs().isEmpty
                let going = try engine.core.writer.discard(numbers) {
                    engine.activity?.report(.checkingRecords, done: $0, of: numbers.count)
                }
                try logDiscarding(going, wasJobInterrupted: wasJobInterrupted)
                if Task.isCancelled { throw AppError.cancelled }
                return going
            }
        }
    }

    /// For a create with an unknown outcome, `mine` sends the create again, and `theirs` accepts the most likely match
    /// as the created record.
    public func resolve(_ number: Int, for side: Merge.Side, except yielded: [String] = []) async throws(AppError)
        -> WriteResult<FieldValues>
    {
        try await engine.mappingAsync {
            try await withEntry(number) { entry in
                if let mismatch = entry.write.schemaMismatch {
                    guard side == .theirs else { throw mismatch }
                    return try await sendWithoutMismatchedValues(entry)
                }
                if engine.store.isDoubtfulCreate(entry) {
                    try logSettling(entry, by: "outbox resolve")
                    return side == .mine ? try await resend(entry) : try await adoptMatch(entry)
                }
                let resolved = try outbox.atomically {
                    try logSettling(entry, by: "outbox resolve")
                    return try engine.core.writer.resolve(entry, for: side, except: yielded)
                }
                if let resolved { return try await sendUnlessOffline(resolved) }
                guard case .conflict(let theirs?) = entry.state else { return WriteResult(nil) }
                return WriteResult(theirs, .unchanged)
            }
        }
    }

    /// Resolving or discarding an entry of the last command counts as part of that command. For any other entry, it is
    /// logged as a new, irreversible command. Nothing is logged while a job is interrupted, because `undo` must still
    /// find that job.
    private func logSettling(_ entry: OutboxEntry, by name: String) throws {
        guard try engine.commands.lastCommand()?.entries?.contains(entry.number) != true,
            try engine.holds.interruptedJobs().isEmpty
        else { return }
        try engine.commands.logCommand(.irreversible(name))
    }

    /// After a write with an unknown outcome is discarded, nothing can find out whether it was saved. So its command
    /// can no longer be undone.
    private func logDiscarding(_ entries: [OutboxEntry], wasJobInterrupted: Bool) throws {
        let own = try engine.commands.lastCommand()?.entries ?? 0...0
        if entries.contains(where: { own.contains($0.number) && $0.state == .unknown }) {
            try engine.commands.logCommand(.irreversible("the discarding of writes that may have been saved"))
        } else if !wasJobInterrupted, let other = entries.first(where: { !own.contains($0.number) }) {
            try logSettling(other, by: "outbox discard")
        }
    }

    private func sendWithoutMismatchedValues(_ parked: OutboxEntry) async throws -> WriteResult<FieldValues> {
        try logSettling(parked, by: "outbox resolve")
        let entry = try engine.core.writer.dropMismatchedValues(of: parked)
        if engine.store.isDoubtfulCreate(entry) { throw AppError.outcomeUnknown(cause: nil, entry: entry.number) }
        return try await sendUnlessOffline(entry)
    }

    private func sendUnlessOffline(_ entry: OutboxEntry) async throws -> WriteResult<FieldValues> {
        engine.mode == .always ? WriteResult(queued: entry, in: engine.store) : try await resend(entry)
    }

    private func resend(_ entry: OutboxEntry) async throws -> WriteResult<FieldValues> {
        try WriteResult(await engine.holds.send(entry, fresh: []))
    }

    private func refresh(_ name: CollectionName) async throws {
        try await engine.core.refreshAsLongJob(name)
    }

    private func withEntry<Value>(_ number: Int, _ body: (OutboxEntry) async throws -> Value)
        async throws -> Value
    {
        let lock = try await outbox.lock()
        defer { lock.release() }
        guard let entry = try outbox.entry(number) else { throw AppError.engine(.noOutboxEntry(number)) }
        return try await body(entry)
    }

    /// The user says that the create was saved. Confirms the entry with the most likely matching record on the server.
    private func adoptMatch(_ entry: OutboxEntry) async throws -> WriteResult<FieldValues> {
        if engine.mode != .always { try await refresh(entry.collection) }
        guard let match = try engine.store.likelyMatches(for: entry).first else {
            throw AppError.notFound(.record(entry.collection.singular, id: entry.write.base.id))
        }
        try outbox.atomically { try engine.core.writer.confirm(entry, savedAs: match) }
        return WriteResult(match)
    }
}
