public import Domain

/// What taking the last command back would do.
public struct UndoPlan: Sendable {
    /// Something that has been changed since, and so stays as it is.
    public struct LeftAlone: Equatable, Sendable {
        /// The title of its record.
        public let title: String
        /// Empty for the record as a whole.
        public let fields: [String]
        /// Set where the record has been deleted since.
        public var isDeleted = false
        /// Set where other records have come to refer to it.
        public var isInUse = false
        /// The field that would refer to a record which is gone.
        public var lostReference: String?
    }

    /// Whether it was planned from the server's latest state. If not, running it only queues the writes.
    public var source: Source { basis.source }
    /// The command's writes that have not left, or were turned down. They are discarded.
    public var discarded = PlannedWrites()
    /// Those that may have been saved. They are sent again to find out, and are then reversed like the others.
    public var unsettled = PlannedWrites()
    /// New writes that reverse the others. A create brings a deleted record back, under a new id and with no picture.
    public var writes = PlannedWrites()
    /// The server's fields that this build does not know, and so cannot bring back.
    public var otherFields: [String] = []
    /// The first thousand, and how many there are.
    public var leftAlone: [LeftAlone] = []
    /// How many things are left alone, also beyond those in `leftAlone`.
    public var leftAloneCount = 0
    let command: LoggedCommand
    let basis: Basis

    /// How many of the command's writes are taken back, in one way or another.
    public var count: Int { discarded.count + unsettled.count + writes.count }
}

/// Takes back the last command that wrote records, whether one edit or a whole import. It goes one step.
public protocol UndoUseCase: Sendable {
    /// It writes nothing.
    /// - Returns: What would be taken back, and what left alone.
    /// - Throws: `notFound` if there is no such command or it cannot be undone, `outcomeUnknown` if one of its writes is
    ///   unknown and cannot be settled, `invalidInput` if a collection's rule forbids going back, or an outage.
    func plan() async throws(AppError) -> UndoPlan
    /// - Returns: How many writes have left, and what keeps any other in the outbox.
    /// - Throws: `conflict` if the plan no longer holds, `outcomeUnknown`, or `storage`. Nothing is reversed then.
    func run(_ plan: UndoPlan) async throws(AppError) -> JobResult
}

/// Works from what the outbox remembers of the last command.
public struct DefaultUndoUseCase: UndoUseCase {
    private let engine: SyncEngine
    private var outbox: any Outbox { engine.outbox }

    /// Serves every collection of the engine.
    public init(engine: SyncEngine) { self.engine = engine }

    /// First brings the written collection up to date, with those that it refers to and that refer to it.
    public func plan() async throws(AppError) -> UndoPlan {
        guard let command = try outbox.lastCommand() else { throw .notFound(.commandToUndo) }
        if case .irreversible(let name) = command { throw .notFound(.wayToUndo(name)) }
        var basis = Basis()
        if let collection = try UndoPlanner(command, engine: engine).collectionWritten() {
            let related = engine.targets(of: collection) + engine.referrers(to: collection)
            basis = try await engine.latestCopy(
                of: collection, and: related, mustBeComplete: false, waitsOutOutage: true)
        }
        return try UndoPlanner(command, engine: engine).plan(on: basis) { _, _ in }
    }

    /// Settles any unknown writes, then discards and reverses in one transaction, and sends the result.
    public func run(_ shown: UndoPlan) async throws(AppError) -> JobResult {
        let plan = shown.unsettled.count == 0 ? shown : try await settled(shown)
        let entries: ClosedRange<Int>?
        do {
            // Under the lock, so that nothing which is to be discarded can be on the wire.
            let lock = try await outbox.lock()
            defer { lock.release() }
            entries = try outbox.atomically { () throws(AppError) in try commit(plan) }
        }
        return await engine.sendJob(entries, on: plan.basis)
    }

    /// Finds out what became of the writes that were under way, and plans again.
    private func settled(_ shown: UndoPlan) async throws(AppError) -> UndoPlan {
        guard try outbox.lastCommand() == shown.command, let entries = shown.command.entries else {
            throw .conflict(.changedSincePlan)
        }
        let run = try await engine.sending.sendAll(.unknownOnes(entries), of: engine, fresh: shown.basis.fresh)
        let plan = try UndoPlanner(shown.command, engine: engine).plan(on: shown.basis) { _, _ in }
        guard plan.unsettled.count == 0 else { throw run.problem ?? .outcomeUnknown(cause: nil) }
        return plan
    }

    private func commit(_ plan: UndoPlan) throws(AppError) -> ClosedRange<Int>? {
        guard try outbox.lastCommand() == plan.command else { throw .conflict(.changedSincePlan) }
        var hasSuccessors = false
        let entries = try engine.enqueueJob(on: plan.basis) { enqueue throws(AppError) in
            let again = try UndoPlanner(plan.command, engine: engine).plan(on: plan.basis) {
                write, old throws(AppError) in
                try enqueue(write)
                guard write.isCreate else { return }
                try outbox.noteSuccessor(write.base.identity, of: old, in: write.base.schema.name)
                hasSuccessors = true
            }
            let isSame =
                again.writes.checksum == plan.writes.checksum && again.discarded.checksum == plan.discarded.checksum
            guard isSame, again.unsettled.count == 0 else { throw .conflict(.changedSincePlan) }
        }
        switch plan.command {
        case .writes(let own): try outbox.forEachEntry(among: own, outbox.discard)
        case .correction(_, let earlier):
            try outbox.update(
                OutboxEntry(number: earlier.number, write: earlier.write, key: uniqueID(), state: earlier.state))
        case .irreversible: break
        }
        if hasSuccessors, let entries { try engine.redirectWaitingWrites(before: entries.lowerBound) }
        try outbox.forgetUndoneCommand()
        return entries
    }
}
