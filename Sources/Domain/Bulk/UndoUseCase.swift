/// What taking the last command back would do.
public struct UndoPlan: Sendable {
    /// Something that has been changed since, and so stays as it is.
    public struct LeftAlone: Equatable, Sendable {
        public let title: String
        /// Empty for the record as a whole.
        public let fields: [String]
        public var isDeleted = false
    }

    public let source: Source
    /// The command's writes that have not left, or were turned down. They are discarded.
    public var discarded = PlannedWrites()
    /// New writes that reverse the others. A create brings a deleted record back, under a new id and with no picture.
    public var writes = PlannedWrites()
    /// The first thousand, and how many there are.
    public var leftAlone: [LeftAlone] = []
    public var leftAloneCount = 0
    let entries: ClosedRange<Int>
}

/// Takes back the last command that wrote records, whether one edit or a whole import. It goes one step.
public protocol UndoUseCase: Sendable {
    /// It writes nothing.
    /// - Returns: What would be taken back, and what left alone.
    /// - Throws: `notFound` if there is no such command, `outcomeUnknown` while any of its writes is unknown,
    ///   `invalidInput` if a collection's rule forbids going back, or an outage.
    func plan() async throws(AppError) -> UndoPlan
    /// - Returns: How many writes have left, and what keeps any other in the outbox.
    /// - Throws: `conflict` if the plan no longer holds, or `storage`. Nothing has been changed then.
    func run(_ plan: UndoPlan) async throws(AppError) -> JobResult
}

/// Works from what the outbox remembers of the last command.
public struct DefaultUndoUseCase: UndoUseCase {
    private let engine: SyncEngine
    private var outbox: any Outbox { engine.outbox }

    public init(engine: SyncEngine) { self.engine = engine }

    public func plan() async throws(AppError) -> UndoPlan {
        guard let entries = try outbox.lastCommand() else { throw .notFound(.commandToUndo) }
        _ = try discardable(among: entries)
        var source = Source.server
        if let collection = try collectionWritten(by: entries) {
            source = try await engine.latestCopy(of: collection, mustBeComplete: false, waitsOutOutage: true)
        }
        return try plan(entries, from: source) { _, _ in }
    }

    public func run(_ plan: UndoPlan) async throws(AppError) -> JobResult {
        let entries: ClosedRange<Int>?
        do {
            // Under the lock, so that nothing which is to be discarded can be on the wire.
            let lock = try await outbox.lock()
            defer { lock.release() }
            entries = try outbox.atomically { () throws(AppError) in try commit(plan) }
        }
        return await engine.send(entries, plannedFrom: plan.source)
    }

    private func commit(_ plan: UndoPlan) throws(AppError) -> ClosedRange<Int>? {
        guard try outbox.lastCommand() == plan.entries else { throw .conflict(.changedSincePlan) }
        let entries = try engine.enqueue { enqueue throws(AppError) in
            let again = try self.plan(plan.entries, from: plan.source) { write, oldID throws(AppError) in
                try enqueue(write)
                if write.isCreate { try outbox.noteSuccessor(write.base.id, of: oldID, in: write.base.schema.name) }
            }
            guard again.writes.checksum == plan.writes.checksum, again.discarded.checksum == plan.discarded.checksum
            else {
                throw .conflict(.changedSincePlan)
            }
        }
        try outbox.forEachEntry(among: plan.entries, outbox.discard)
        try outbox.forgetCommands(undone: true)
        return entries
    }

    private func discardable(among entries: ClosedRange<Int>) throws(AppError) -> PlannedWrites {
        var discarded = PlannedWrites()
        try outbox.forEachEntry(among: entries) { entry throws(AppError) in
            guard entry.state != .unknown else { throw .outcomeUnknown(cause: nil, entry: entry.number) }
            discarded.add(entry.write)
        }
        return discarded
    }

    /// A command writes to one collection. Nil if nothing of it has been sent.
    private func collectionWritten(by entries: ClosedRange<Int>) throws(AppError) -> SyncedCollection? {
        for number in entries {
            if let sent = try outbox.sentWrite(number) {
                return try engine.collection(sent.write.base.schema.name.plural)
            }
        }
        return nil
    }

    /// Calls `body` with each new write, and the id of the record that it is about.
    private func plan(
        _ entries: ClosedRange<Int>, from source: Source, _ body: (Write, String) throws(AppError) -> Void
    )
        throws(AppError) -> UndoPlan
    {
        var plan = UndoPlan(source: source, discarded: try discardable(among: entries), entries: entries)
        guard let collection = try collectionWritten(by: entries) else { return plan }
        try collection.copy.requireEveryRecord()
        // Records that refer to each other must go back in the opposite order. Others keep their order in lists.
        let isReversed = collection.schema.fields.contains { $0.target == collection.schema.name }
        var errors = RecordErrors()
        for index in 0..<entries.count {
            try engine.noteChecked(index, of: entries.count)
            guard let sent = try outbox.sentWrite(isReversed ? entries.upperBound - index : entries.lowerBound + index)
            else {
                continue
            }
            let current = try collection.copy.record(withID: sent.id)
            let (write, leftAlone) = sent.reversed(on: current)
            if let leftAlone { plan.add(leftAlone) }
            guard let write, !write.changesNothing else { continue }
            if case .edit(let base, let mine) = write { errors.add(base.schema.check(base.fields, mine), of: base) }
            plan.writes.add(write)
            try body(try followingSuccessors(write), sent.id)
        }
        try errors.throwIfAny()
        return plan
    }

    private func followingSuccessors(_ write: Write) throws(AppError) -> Write {
        guard var mine = write.mine else { return write }
        for (field, target, id) in mine.references where write.writtenFields.contains(field) {
            mine[field] = .text(try engine.collection(target.plural).latestID(for: id))
        }
        return write.isCreate ? .creating(mine) : .edit(write.base, to: mine)
    }
}

extension SentWrite {
    /// The write that takes this one back, as far as no one has changed the record since.
    fileprivate func reversed(on current: AnyRecord?) -> (write: Write?, leftAlone: UndoPlan.LeftAlone?) {
        let isUntouched = current?.checksum == checksum
        switch (write, current) {
        case (.delete(let old), nil): return (.creating(old.fields), nil)
        case (.delete, _?), (.create, nil): return (nil, nil)
        case (.create, let current?):
            return isUntouched ? (.delete(current), nil) : (nil, UndoPlan.LeftAlone(title: current.title, fields: []))
        case (.edit(let old, _), nil): return (nil, UndoPlan.LeftAlone(title: old.title, fields: [], isDeleted: true))
        case (.edit(let old, let mine), let current?):
            let changed = write.writtenFields.filter { old.fields[$0].isKnownToDiffer(from: current.fields[$0]) }
            let theirs = isUntouched ? [] : changed.filter { current.fields[$0] != mine[$0] }
            let back = current.fields.taking(changed.filter { !theirs.contains($0) }, from: old.fields)
            return (
                .edit(current, to: back),
                theirs.isEmpty ? nil : UndoPlan.LeftAlone(title: current.title, fields: theirs.map(\.name))
            )
        }
    }
}

extension UndoPlan {
    fileprivate mutating func add(_ left: LeftAlone) {
        leftAloneCount += 1
        if leftAlone.count < PlannedWrites.sampleSize { leftAlone.append(left) }
    }
}
