/// One edit or delete of many records.
public struct BulkRequest: Sendable {
    /// How the records are chosen.
    public enum Selection: Sendable {
        case ids([String])
        /// Conditions such as `price<20`, which must all be true.
        case matching([String])
    }

    /// The one collection that all the records are in.
    public let collection: CollectionName
    /// The records to change. All of them are selected before the first one is written.
    public let selection: Selection
    /// The edit to apply to each record. Nil deletes the records.
    public let adjustment: Adjustment?

    /// The chosen records as the user last saw them, by id. A change that they have not seen is never overwritten.
    public var shown: [String: AnyRecord] = [:]

    /// Does not validate the request. `BulkUseCase.plan` does that.
    public init(_ collection: CollectionName, _ selection: Selection, adjustment: Adjustment?) {
        self.collection = collection
        self.selection = selection
        self.adjustment = adjustment
    }

    /// The name that identifies this request when the user repeats it. Nil unless the request increases or decreases a
    /// number, because any other request is safe to repeat.
    fileprivate func jobName(in schema: Schema) -> String? {
        guard let adjustment, !adjustment.computedFields(in: schema).isEmpty else { return nil }
        let parts = [adjustment.set, adjustment.add, adjustment.subtract].map {
            $0.sorted(by: <).map { $0 + "=" + $1 }.joined(separator: "\n")
        }
        return "edit \(collection.plural) \((parts + ["\(selection)"]).checksum)"
    }
}

/// What a request would do.
public struct BulkPlan: Sendable {
    /// The request as it was typed.
    public let request: BulkRequest
    let freshness: Freshness
    /// The request's conditions and new values, with an id for each reference.
    fileprivate let query: RecordQuery
    fileprivate let adjustment: Adjustment?
    /// Whether the plan is based on the server's latest state. If not, running the plan only queues the writes.
    public var source: Source { freshness.source }
    /// One write for each record that would be edited or deleted.
    public var writes = PlannedWrites()
    /// How many of the chosen records have the new values already.
    public var unchanged = 0
    /// How many records are not deleted because other records refer to them.
    public var inUseCount = 0
    /// The titles of the first thousand records that `inUseCount` counts.
    public var inUse: [String] = []
    /// What `undo` could not bring back after a delete. Its `referrers` stay empty.
    public var cost = DeleteCost()
    /// How many of the edits `undo` could not reverse, because a rule of the collection forbids the reverse change.
    public var irreversible = 0
}

/// Edits or deletes many records. Planning is a step of its own, so that a front end can show the plan and ask.
public protocol BulkUseCase: Sendable {
    /// Syncs the stored copy, and calculates every write. Nothing is queued or sent.
    /// - Returns: How many records would change, and how.
    /// - Throws: `invalidInput` if the request or any resulting record is invalid, `notFound` for an unknown id, or an
    ///   outage error. `EngineError.unfinishedCommand` while an earlier job is unfinished. `conflict` if a record that
    ///   is selected by id is in use, or if a record has a change that the user has not seen.
    func plan(_ request: BulkRequest) async throws(AppError) -> BulkPlan
    /// Queues the new values, and sends them. Each record is written once, even if the sending is interrupted.
    /// - Returns: How many writes were sent, and why any others are still in the outbox.
    /// - Throws: `EngineError.changedSincePlan` if the plan is out of date, any error of planning, or `storage`. In
    ///   these cases nothing has been written.
    func run(_ plan: BulkPlan) async throws(AppError) -> JobResult
    /// - Returns: A number that changes with each command that writes. No request is made.
    /// - Throws: `storage`.
    func changeMarker() throws(AppError) -> Int
}

/// Plans from the stored copy, with unsent writes applied.
public struct DefaultBulkUseCase: BulkUseCase {
    private let engine: SyncEngine

    /// Serves every collection of the engine.
    package init(engine: SyncEngine) { self.engine = engine }

    /// Reports invalid conditions and invalid values before it makes any request.
    public func plan(_ request: BulkRequest) async throws(AppError) -> BulkPlan {
        try await engine.mappingAsync {
            let collection = try engine.collection(request.collection.plural)
            // Errors that do not depend on the records' values are reported before any request.
            let schema = collection.schema
            var query = RecordQuery(pageSize: nil)
            var needsEveryRecord = false
            if case .matching(let conditions) = request.selection {
                query.filters = try schema.filters(conditions)
                needsEveryRecord = true
            }
            var adjustment = request.adjustment
            if let adjustment {
                try validate {
                    $0.add(schema.errors(inEdit: adjustment.set) + ParsedAdjustment(adjustment, for: schema).stepErrors)
                }
            }
            try engine.holds.requireNoInterruptedJob()
            let related =
                engine.store.targets(of: collection) + (adjustment == nil ? engine.store.referrers(to: collection) : [])
            let freshness = try await Freshness(
                updating: collection, and: related, in: engine, mustBeComplete: needsEveryRecord, waitsOutOutage: true)
            if freshness.source == .server, let name = request.jobName(in: schema) {
                try Jobs(engine).requireFinished(jobNamed: name)
            }

            let references = ReferenceLookup(inCopiesOf: engine)
            if let typed = adjustment?.input {
                adjustment = Adjustment(try await references.resolved(typed, in: schema))
            }
            var plan = BulkPlan(
                request: request, freshness: freshness, query: try await references.resolved(query),
                adjustment: adjustment)
            try fill(&plan) { _ in }
            if adjustment == nil, let first = plan.writes.sample.first {
                // The fields that this build does not know are detected only when a single record is fetched, so fetch
                // one.
                if freshness.source == .server, first.base.version > 0 {
                    _ = try await engine.core.puller.fetcher(for: schema.name).fetch(first.base.id)
                }
                plan.cost.otherFields = try collection.copy.state().otherFields
            }
            return plan
        }
    }

    /// Calculates the writes again while it queues them, and commits them only if they match the plan.
    public func run(_ plan: BulkPlan) async throws(AppError) -> JobResult {
        try await engine.mappingAsync {
            let job = try engine.outbox.atomically {
                try engine.holds.requireNoInterruptedJob()
                let job = try Jobs(engine).enqueueJob(on: plan.freshness) { enqueue in
                    var again = BulkPlan(
                        request: plan.request, freshness: plan.freshness, query: plan.query, adjustment: plan.adjustment
                    )
                    try fill(&again, enqueue)
                    guard again.writes.checksum == plan.writes.checksum else {
                        throw AppError.engine(.changedSincePlan)
                    }
                }
                if let entries = job?.entries {
                    try engine.commands.logCommand(.writes(entries))
                    let schema = try engine.collection(plan.request.collection.plural).schema
                    if let name = plan.request.jobName(in: schema) {
                        try engine.commands.logJob(name, entries: entries)
                    }
                }
                return job
            }
            return await Jobs(engine).sendJob(job, on: plan.freshness)
        }
    }

    /// The number of the last command's last entry. Returns 0 if there is no command, and -1 if the command cannot be
    /// undone.
    public func changeMarker() throws(AppError) -> Int {
        try engine.mapping {
            try engine.commands.lastCommand().map { $0.entries?.upperBound ?? -1 } ?? 0
        }
    }

    /// Calculates each write, adds it to `plan`, and calls `body` with it.
    private func fill(_ plan: inout BulkPlan, _ body: (Write) throws -> Void) throws {
        let request = plan.request
        let collection = try engine.collection(request.collection.plural)
        let adjustment = plan.adjustment.map { ParsedAdjustment($0, for: collection.schema) }
        var notes = Write.Notes()
        notes.computedFields = plan.adjustment?.computedFields(in: collection.schema) ?? []
        notes.adjustedTags = plan.adjustment?.adjustedTags(in: collection.schema) ?? []
        var shown: [String: AnyRecord] = [:]
        for (id, record) in request.shown { shown[try engine.outbox.currentID(for: id)] = record }
        var errors = RecordErrors()
        let ids = try ids(of: plan, in: collection)
        let inUse = adjustment == nil ? try engine.store.idsInUse(among: ids, of: collection) : []
        for (index, id) in ids.enumerated() {
            try Jobs(engine).reportChecked(index, of: ids.count)
            guard var record = try collection.copy.record(withID: id) else {
                throw AppError.notFound(.record(request.collection.singular, id: id))
            }
            for (field, _, id) in record.fields.references {
                record.fields.replaceReference(id, with: try engine.outbox.currentID(for: id), in: field)
            }
            let result = adjustment?.apply(to: record.fields)
            errors.add(result?.errors ?? [], of: record)
            var write = result.map { Write.edit(record, to: $0.values) } ?? .delete(record)
            write.notes = notes
            if let seen = shown[id] {
                // Build the write from the record that the user saw, as a command for a single record would.
                var asSeen = adjustment.map { Write.edit(seen, to: $0.apply(to: seen.fields).values) } ?? .delete(seen)
                asSeen.notes = notes
                try requireNothingUnseen(by: try engine.outbox.withCurrentIDs(asSeen), in: record, becoming: write)
            }
            if write.changesNothing {
                plan.unchanged += 1
            } else if inUse.contains(id) {
                if case .ids = request.selection { throw AppError.conflict(.inUse(title: record.title)) }
                plan.inUseCount += 1
                if plan.inUse.count < PlannedWrites.sampleSize { plan.inUse.append(record.title) }
            } else {
                if write.isDelete, record.imageURL != nil { plan.cost.pictures += 1 }
                if let mine = write.mine, !collection.schema.check(mine, record.fields).isEmpty {
                    plan.irreversible += 1
                }
                plan.writes.add(write)
                try body(write)
            }
        }
        try errors.throwIfAny()
    }

    /// Throws `conflict` if the write would overwrite a change to `current` that the user has not seen.
    private func requireNothingUnseen(by asSeen: Write, in current: AnyRecord, becoming write: Write) throws {
        let unseen = current.fields.fields(differingFrom: asSeen.base.fields)
        let overwritesUnseen = write.writtenFields.contains { unseen.contains($0) && !write.merges($0) }
        if overwritesUnseen || Merge(asSeen, theirs: current) == .conflict { throw asSeen.conflict(with: current) }
    }

    /// Selects all the ids before any write, because a write can change which records a condition matches.
    private func ids(of plan: BulkPlan, in collection: LocalCollection) throws -> [String] {
        var ids: [String] = []
        switch plan.request.selection {
        case .ids(let typed):
            var seen: Set<String> = []
            ids = try typed.map(engine.outbox.currentID).filter { seen.insert($0).inserted }
            try collection.copy.requireRecords(where: seen.contains)
        case .matching:
            try collection.copy.requireEveryRecord()
            try collection.copy.forEachRecord(of: try engine.outbox.withCurrentIDs(plan.query)) { ids.append($0.id) }
        }
        return ids
    }
}
