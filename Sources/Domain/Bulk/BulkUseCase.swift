/// One edit or delete of many records.
public struct BulkRequest: Sendable {
    public enum Selection: Sendable {
        case ids([String])
        /// Conditions such as `price<20`, which must all hold.
        case matching([String])
    }

    public let collection: CollectionName
    public let selection: Selection
    /// Nil deletes them.
    public let adjustment: Adjustment?

    public init(_ collection: CollectionName, _ selection: Selection, adjustment: Adjustment?) {
        self.collection = collection
        self.selection = selection
        self.adjustment = adjustment
    }
}

/// What a request would do.
public struct BulkPlan: Sendable {
    public let request: BulkRequest
    public let source: Source
    public var writes = PlannedWrites()
    /// How many of the chosen records have the new values already.
    public var unchanged = 0
}

/// Edits or deletes many records. Planning is a step of its own, so that a front end can show the plan and ask.
public protocol BulkUseCase: Sendable {
    /// Brings the copy up to date, and works out every write. It writes nothing.
    /// - Returns: How many records would change, and how.
    /// - Throws: `invalidInput` if the request or any one result is invalid, `notFound` for an id, or an outage.
    func plan(_ request: BulkRequest) async throws(AppError) -> BulkPlan
    /// Queues the new values, and sends them. Whatever happens next, each record is written once.
    /// - Returns: How many writes have left, and what keeps any other in the outbox.
    /// - Throws: `conflict` if the plan no longer holds, or `storage`. Nothing has been written then.
    func run(_ plan: BulkPlan) async throws(AppError) -> JobResult
    /// - Returns: A number that changes with each command that writes. No request is made.
    /// - Throws: `storage`.
    func lastWrite() throws(AppError) -> Int
}

/// Works from what the user sees of the stored copy.
public struct DefaultBulkUseCase: BulkUseCase {
    private let engine: SyncEngine

    public init(engine: SyncEngine) { self.engine = engine }

    public func plan(_ request: BulkRequest) async throws(AppError) -> BulkPlan {
        let collection = try engine.collection(request.collection.plural)
        // What is wrong whatever the records hold is reported before any request.
        var needsEveryRecord = false
        if case .matching(let conditions) = request.selection {
            _ = try collection.schema.filters(conditions)
            needsEveryRecord = true
        }
        if let adjustment = request.adjustment { _ = try ParsedAdjustment(adjustment, for: collection.schema) }
        let source = try await engine.latestCopy(of: collection, mustBeComplete: needsEveryRecord, waitsOutOutage: true)
        try await requireReferences(of: request, in: collection.schema, isOnline: source == .server)
        return try plan(request, from: source) { _ in }
    }

    public func run(_ plan: BulkPlan) async throws(AppError) -> JobResult {
        let entries = try engine.outbox.atomically { () throws(AppError) in
            let entries = try engine.enqueue { enqueue throws(AppError) in
                let again = try self.plan(plan.request, from: plan.source, enqueue)
                guard again.writes.checksum == plan.writes.checksum else { throw .conflict(.changedSincePlan) }
            }
            if let entries { try engine.outbox.noteCommand(entries) }
            return entries
        }
        return await engine.send(entries, plannedFrom: plan.source)
    }

    public func lastWrite() throws(AppError) -> Int { try engine.outbox.lastCommand()?.upperBound ?? 0 }

    private func plan(_ request: BulkRequest, from source: Source, _ body: (Write) throws(AppError) -> Void)
        throws(AppError)
        -> BulkPlan
    {
        let collection = try engine.collection(request.collection.plural)
        let adjustment = try request.adjustment.map { typed throws(AppError) in
            try ParsedAdjustment(typed, for: collection.schema)
        }
        var plan = BulkPlan(request: request, source: source)
        var errors = RecordErrors()
        let ids = try ids(request.selection, in: collection)
        for (index, id) in ids.enumerated() {
            try engine.noteChecked(index, of: ids.count)
            guard let record = try collection.copy.record(withID: id) else {
                throw .notFound(.record(request.collection.singular, id: id))
            }
            let result = adjustment?.apply(to: record.fields)
            errors.add(result?.errors ?? [], of: record)
            let write = result.map { Write.edit(record, to: $0.values) } ?? .delete(record)
            if write.changesNothing {
                plan.unchanged += 1
            } else {
                plan.writes.add(write)
                try body(write)
            }
        }
        try errors.throwIfAny()
        return plan
    }

    /// All are chosen before any is written, since a write can change what a condition matches.
    private func ids(_ selection: BulkRequest.Selection, in collection: SyncedCollection) throws(AppError) -> [String] {
        var ids: [String] = []
        switch selection {
        case .ids(let typed):
            var seen: Set<String> = []
            ids = try typed.map(engine.outbox.currentID).filter { seen.insert($0).inserted }
        case .matching(let conditions):
            try collection.copy.requireEveryRecord()
            var query = RecordQuery(pageSize: nil)
            query.filters = try collection.schema.filters(conditions)
            try collection.copy.forEachRecord(of: try engine.outbox.withCurrentIDs(query)) { ids.append($0.id) }
        }
        return ids
    }

    /// Or a mistyped one would be rejected once for each record.
    private func requireReferences(of request: BulkRequest, in schema: Schema, isOnline: Bool) async throws(AppError) {
        for field in schema.fields {
            guard let target = field.target, let typed = request.adjustment?.set[field.name]?.trimmed, !typed.isEmpty
            else {
                continue
            }
            let others = try engine.collection(target.plural)
            if isOnline { try await others.refreshCopy() }
            guard try others.copy.state().isComplete,
                try others.copy.record(withID: engine.outbox.currentID(for: typed)) == nil
            else { continue }
            throw .invalid(field.name, .noSuchRecord(typed))
        }
    }
}
