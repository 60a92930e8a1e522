public import StrataDomain

/// Shows the unsent writes, and lets the user settle them. A method that takes a number throws `notFound` if no entry
/// has it.
public protocol OutboxUseCase: Sendable {
    /// It works with no server.
    /// - Returns: Every entry, in order, to be read in constant memory.
    /// - Throws: `storage`.
    func stream() async throws(AppError) -> OutboxStream
    /// - Returns: Each entry's number, and what it needs. No request is made.
    /// - Throws: `storage`.
    func numbers() throws(AppError) -> [(number: Int, need: OutboxNeed)]

    /// Sends an entry again, with its key unchanged.
    /// - Returns: The record as it was saved.
    /// - Throws: What keeps it in the outbox. One that a resend could double throws `outcomeUnknown`, and needs `resolve`.
    func retry(_ number: Int) async throws(AppError) -> WriteResult<FieldValues>
    /// Gives up all of these entries or, if it fails or is cancelled, none.
    /// - Returns: What went, in order. Discarding a create takes the later writes to its record with it.
    func discard(_ numbers: [Int]) async throws(AppError) -> [OutboxEntry]
    /// Settles a conflict, or an unknown create that cannot be resent. For a write with values that no longer fit,
    /// `theirs` sends it without them.
    /// - Parameter yielded: With `mine`, the clashing fields in which their value is to stay all the same.
    /// - Returns: The record as it was saved or queued.
    /// - Throws: `invalidInput` if it is neither, or the collection's rules forbid that side, and whatever `retry` throws.
    func resolve(_ number: Int, for side: Merge.Side, except yielded: [String]) async throws(AppError) -> WriteResult<
        FieldValues
    >
}

/// What settles an outbox entry.
public enum OutboxNeed: Sendable {
    /// It can be sent again as it is.
    case retry
    /// It is a conflict, for which the user chooses a side.
    case side
    /// The user must look at this very entry, since a wrong choice would double a record or drop a value. It is an
    /// unknown create that cannot be resent, or a write with values that no longer fit.
    case inspection
}

extension OutboxUseCase {
    /// Gives up one entry.
    /// - Returns: What went. Discarding a create takes the later writes to its record with it.
    public func discard(_ number: Int) async throws(AppError) -> [OutboxEntry] { try await discard([number]) }
    /// - Returns: The entries that `isWanted` keeps, in order. By default, all.
    /// - Throws: `storage`.
    public func lines(where isWanted: @Sendable (OutboxLine) -> Bool = { _ in true }) async throws(AppError)
        -> [OutboxLine]
    {
        var lines: [OutboxLine] = []
        try await stream().forEachLine { if isWanted($0) { lines.append($0) } }
        return lines
    }
}

/// Settles entries under the outbox lock, so that none changes while it is on the wire.
public struct DefaultOutboxUseCase: OutboxUseCase {
    private let engine: SyncEngine
    private var outbox: any Outbox { engine.outbox }

    /// Serves the engine's one outbox, for all its collections.
    public init(engine: SyncEngine) { self.engine = engine }

    /// If an unknown create cannot be resent, it first tries to refresh the copy, to find likely matches.
    public func stream() async throws(AppError) -> OutboxStream {
        var doubted: Set<String> = []
        if !engine.collections.allSatisfy({ $0.server.capabilities.contains(.idempotencyKeys) }) {
            try outbox.forEachEntry(among: .everyEntry) {
                if engine.isDoubtfulCreate($0) { doubted.insert($0.collection.plural) }
            }
        }
        // The outbox must be readable with no server, so matches then come from the copy as it is.
        for name in doubted { _ = try? await engine.collection(name).refreshCopy() }
        return OutboxStream { body throws(AppError) in
            let holds = try outbox.holds()
            try outbox.forEachEntry(among: .everyEntry) { entry throws(AppError) in
                if Task.isCancelled { throw .cancelled }
                body(try line(for: entry, holds: holds))
            }
        }
    }

    private func line(for entry: OutboxEntry, holds: [ClosedRange<Int>]) throws(AppError) -> OutboxLine {
        let holder = entry.state == .queued ? try outbox.entry(holdingUp: entry) : nil
        let parent = holder.flatMap { $0.write.base.key != entry.write.base.key && engine.isParked($0) ? $0 : nil }
        var line = OutboxLine(
            entry: entry, isParked: engine.isParked(entry) || parent != nil, waitsFor: parent,
            likelyMatches: try engine.likelyMatches(for: entry))
        line.isHeld = holds.cover(entry)
        return line
    }

    /// Reads the whole outbox once.
    public func numbers() throws(AppError) -> [(number: Int, need: OutboxNeed)] {
        var numbers: [(number: Int, need: OutboxNeed)] = []
        try outbox.forEachEntry(among: .everyEntry) { entry in
            var (isConflict, mayRunTwice) = (false, false)
            if case .conflict(let theirs) = entry.state {
                (isConflict, mayRunTwice) = (true, entry.write.isCumulative && entry.write.isLostOrUndone(theirs))
            }
            let needsInspection = mayRunTwice || engine.isDoubtfulCreate(entry) || entry.write.misfit != nil
            numbers.append((entry.number, needsInspection ? .inspection : isConflict ? .side : .retry))
        }
        return numbers
    }

    /// Sends even a parked or a held entry, but not one with values that no longer fit.
    public func retry(_ number: Int) async throws(AppError) -> WriteResult<FieldValues> {
        try await withEntry(number) { entry async throws(AppError) in
            if let misfit = entry.write.misfit { throw .parked(entry: number, reason: misfit) }
            let hasKeys = try engine.collection(entry.collection.plural).server.capabilities.contains(.idempotencyKeys)
            if engine.isDoubtfulCreate(entry), !hasKeys { throw .outcomeUnknown(cause: nil, entry: number) }
            return try await engine.resend(entry)
        }
    }

    /// Discarding a create also parks the writes that refer to its record.
    public func discard(_ numbers: [Int]) async throws(AppError) -> [OutboxEntry] {
        let lock = try await outbox.lock()
        defer { lock.release() }
        return try outbox.atomically { () throws(AppError) in
            var found: [Int: OutboxEntry] = [:]
            for (index, number) in numbers.enumerated() where found[number] == nil {
                try engine.noteChecked(index, of: numbers.count)
                guard let entry = try outbox.entry(number) else { throw .notFound(.outboxEntry(number)) }
                for going in entry.write.isCreate ? try outbox.entries(for: entry.write.base) : [entry] {
                    found[going.number] = going
                }
            }
            let going = found.values.sorted { $0.number < $1.number }
            try noteDiscarding(going)
            try outbox.discard(going)
            try parkWrites(referringTo: going.filter(\.write.isCreate).map(\.write.base))
            if Task.isCancelled { throw .cancelled }
            return going
        }
    }

    /// For an unknown create, `mine` sends it again, and `theirs` takes the likeliest match to be its record.
    public func resolve(_ number: Int, for side: Merge.Side, except yielded: [String] = []) async throws(AppError)
        -> WriteResult<FieldValues>
    {
        try await withEntry(number) { entry async throws(AppError) in
            if let misfit = entry.write.misfit {
                guard side == .theirs else { throw misfit }
                return try await sendWithoutStrandedValues(entry)
            }
            if engine.isDoubtfulCreate(entry) {
                try noteSettling(entry, by: "outbox resolve")
                return side == .mine ? try await engine.resend(entry) : try await adoptMatch(entry)
            }
            guard case .conflict(let theirs) = entry.state else { throw .invalid("entry", .input(.notInConflict)) }
            var write = entry.write
            write.mine = write.mine?.taking(yielded.compactMap(write.base.schema.field), from: write.base.fields)
            // An action cannot be sent in part.
            let isGivenUp = write.action != nil && (side == .theirs || !yielded.isEmpty)
            let merge = isGivenUp ? .nothingLeft : Merge(resolving: write, theirs: theirs, for: side)
            if merge == .conflict, let theirs, let mine = write.mine {
                throw .invalidInput(
                    theirs.schema.check(theirs.fields, theirs.fields.taking(write.writtenFields, from: mine)))
            }
            try noteSettling(entry, by: "outbox resolve")
            guard let resolved = entry.after(merge, theirs: theirs) else {
                try outbox.remove(number)
                return WriteResult(theirs, theirs == nil ? .saved : .unchanged)
            }
            try replace(entry, with: resolved)
            return engine.mode == .always ? engine.queued(resolved, reason: nil) : try await engine.resend(resolved)
        }
    }

    /// Settling one of the last command's own entries is part of that command. Any other is a command of its own, unless
    /// a job is interrupted: `undo` must still find that job.
    private func noteSettling(_ entry: OutboxEntry, by name: String) throws(AppError) {
        guard try outbox.lastCommand()?.entries?.contains(entry.number) != true, try engine.interruptedJobs().isEmpty
        else { return }
        try outbox.noteCommand(.irreversible(name))
    }

    /// Once an unknown write is gone, nothing can find out what it did, so its command can no longer be undone.
    private func noteDiscarding(_ entries: [OutboxEntry]) throws(AppError) {
        let own = try outbox.lastCommand()?.entries ?? 0...0
        if entries.contains(where: { own.contains($0.number) && $0.state == .unknown }) {
            try outbox.noteCommand(.irreversible("the discarding of writes that may have been saved"))
        } else if let other = entries.first(where: { !own.contains($0.number) }) {
            try noteSettling(other, by: "outbox discard")
        }
    }

    private func sendWithoutStrandedValues(_ parked: OutboxEntry) async throws(AppError) -> WriteResult<FieldValues> {
        var write = parked.write
        write.notes.stranded = [:]
        let entry = OutboxEntry(
            number: parked.number, write: write, key: parked.key, state: parked.state == .unknown ? .unknown : .queued)
        try noteSettling(entry, by: "outbox resolve")
        try outbox.update(entry)
        if engine.isDoubtfulCreate(entry) { throw .outcomeUnknown(cause: nil, entry: entry.number) }
        return engine.mode == .always ? engine.queued(entry, reason: nil) : try await engine.resend(entry)
    }

    private func withEntry<Value>(_ number: Int, _ body: (OutboxEntry) async throws(AppError) -> Value)
        async throws(AppError) -> Value
    {
        let lock = try await outbox.lock()
        defer { lock.release() }
        guard let entry = try outbox.entry(number) else { throw .notFound(.outboxEntry(number)) }
        return try await body(entry)
    }

    private func parkWrites(referringTo records: [AnyRecord]) throws(AppError) {
        guard !records.isEmpty else { return }
        let titles = Dictionary(records.map { ($0.key, $0.title) }) { first, _ in first }
        try outbox.forEachEntry(among: .everyEntry) { entry throws(AppError) in
            for (field, target, id) in entry.write.mine?.references ?? [] {
                guard let title = titles[RecordKey(id, in: target)] else { continue }
                return try outbox.update(entry.with(.rejected(.invalid(field.name, .input(.noSuchRecord(title))))))
            }
        }
    }

    /// An edit of a deleted record comes back as a create under a new id, and the later writes follow it there.
    private func replace(_ entry: OutboxEntry, with resolved: OutboxEntry) throws(AppError) {
        try outbox.atomically { () throws(AppError) in
            try outbox.update(resolved)
            guard resolved.write.isCreate, !entry.write.isCreate else { return }
            try outbox.rebaseWrites(after: entry, onto: resolved.write.base)
            try outbox.noteSuccessor(resolved.write.base.identity, of: entry.write.base.identity, in: entry.collection)
            try engine.redirectWaitingWrites(before: .max)
        }
    }

    /// The user says that the create did arrive, as the newest record that looks like it.
    private func adoptMatch(_ entry: OutboxEntry) async throws(AppError) -> WriteResult<FieldValues> {
        let collection = try engine.collection(entry.collection.plural)
        if engine.mode != .always { try await collection.refreshCopy() }
        guard let match = try engine.likelyMatches(for: entry).first else {
            throw .notFound(.record(entry.collection.singular, id: entry.write.base.id))
        }
        try outbox.atomically { () throws(AppError) in try collection.confirm(entry, savedAs: match) }
        return WriteResult(match)
    }
}

extension SyncEngine {
    /// Sends an entry that stays in the outbox if it fails. The caller holds the outbox lock.
    public func resend(_ entry: OutboxEntry) async throws(AppError) -> WriteResult<FieldValues> {
        switch try await sending.send(entry, of: self, fresh: []) {
        case .saved(let sent, let record): return try WriteResult(sent, savedAs: record)
        case .left(let left, let error):
            let needsUser = left.state != .queued && left.state != .unknown
            throw needsUser ? .parked(entry: left.number, reason: error) : error
        case .untried: throw .cancelled
        }
    }

    /// The entry is on disk by now, so a failure to read its record back must not say otherwise.
    public func queued(_ entry: OutboxEntry, reason: AppError?) -> WriteResult<FieldValues> {
        let record = try? collection(entry.collection.plural).copy.record(withID: entry.write.base.id)
        return WriteResult(record, .queued(entry: entry.number, reason: reason))
    }
}
