/// One edit or delete of many records.
public struct BulkRequest: Sendable {
    /// How the records are chosen.
    public enum Selection: Sendable {
        case ids([String])
        /// Conditions such as `price<20`, which must all hold.
        case matching([String])
    }

    /// The one collection that all the records are in.
    public let collection: CollectionName
    /// Which records. They are all chosen before any is written.
    public let selection: Selection
    /// Nil deletes them.
    public let adjustment: Adjustment?

    /// The chosen records as the user last saw them, by id. A change that they have not seen is never overwritten.
    public var shown: [String: AnyRecord] = [:]

    /// Checks nothing. That is left to `BulkUseCase.plan`.
    public init(_ collection: CollectionName, _ selection: Selection, adjustment: Adjustment?) {
        self.collection = collection
        self.selection = selection
        self.adjustment = adjustment
    }

    /// Typing it twice counts twice only if it raises or lowers a number. Nil if it does not.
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
    /// Whether it was planned from the server's latest state. If not, running it only queues the writes.
    public var source: Source { freshness.source }
    /// One for each record that would be edited or deleted.
    public var writes = PlannedWrites()
    /// How many of the chosen records have the new values already.
    public var unchanged = 0
    /// How many records are not deleted because others refer to them, and the titles of the first thousand.
    public var inUseCount = 0
    /// The titles of the first thousand records that `inUseCount` counts.
    public var inUse: [String] = []
    /// What `undo` could not bring back after a delete. Its `referrers` stay empty.
    public var cost = DeleteCost()
    /// How many edits a rule of the collection would keep `undo` from reversing.
    public var irreversible = 0
}

/// Edits or deletes many records. Planning is a step of its own, so that a front end can show the plan and ask.
public protocol BulkUseCase: Sendable {
    /// Brings the copy up to date, and works out every write. It writes nothing.
    /// - Returns: How many records would change, and how.
    /// - Throws: `invalidInput` if the request or any one result is invalid, `notFound` for an id, an outage, or `conflict`
    ///   while an earlier job is unfinished, or if a record that is named by its id is in use or has changed unseen.
    func plan(_ request: BulkRequest) async throws(AppError) -> BulkPlan
    /// Queues the new values, and sends them. Whatever happens next, each record is written once.
    /// - Returns: How many writes have left, and what keeps any other in the outbox.
    /// - Throws: `conflict` if the plan no longer holds, or `storage`. Nothing has been written then.
    func run(_ plan: BulkPlan) async throws(AppError) -> JobResult
    /// - Returns: A number that changes with each command that writes. No request is made.
    /// - Throws: `storage`.
    func changeMarker() throws(AppError) -> Int
}

/// Works from what the user sees of the stored copy.
public struct DefaultBulkUseCase: BulkUseCase {
    private let engine: SyncEngine

    /// Serves every collection of the engine.
    package init(engine: SyncEngine) { self.engine = engine }

    /// Reports what is wrong with the conditions or the typed values before it makes any request.
    public func plan(_ request: BulkRequest) async throws(AppError) -> BulkPlan {
        try await engine.mappingAsync {
            let collection = try engine.collection(request.collection.plural)
            // What is wrong whatever the records hold is reported before any request.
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
                // Only a record that is read by itself shows the fields that this build does not know.
                if freshness.source == .server, first.base.version > 0 {
                    _ = try await engine.core.puller.fetcher(for: schema.name).fetch(first.base.id)
                }
                plan.cost.otherFields = try collection.copy.state().otherFields
            }
            return plan
        }
    }

    /// Works the writes out again as it queues them, and goes ahead only if they match the plan.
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

    /// The last command's last entry number. It is 0 if there is no command, and -1 if that cannot be undone.
    public func changeMarker() throws(AppError) -> Int {
        try engine.mapping {
            try engine.commands.lastCommand().map { $0.entries?.upperBound ?? -1 } ?? 0
        }
    }

    /// Works out each write, and calls `body` with it.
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
                // The write as the command for one record would make it.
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

    /// All are chosen before any is written, since a write can change what a condition matches.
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
