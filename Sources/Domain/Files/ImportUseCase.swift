/// Reads records from a file. Checking is a step of its own, so that a front end can show the plan or ask.
public protocol ImportUseCase: Sendable {
    /// Brings the copy up to date, and checks the whole file. It writes nothing.
    /// - Throws: `invalidInput` or `conflict`, with every bad row, or an outage.
    func plan(_ path: String?, _ options: ImportOptions) async throws(AppError) -> ImportPlan
    /// Checks the plan's file again, now that the user has said what to do about the names that exist.
    /// - Throws: `invalidInput` or `conflict`, with every bad row.
    func plan(_ earlier: ImportPlan, match: ImportOptions.NameMatch?) throws(AppError) -> ImportPlan
    /// - Returns: The number of rows that were sent, or queued if there is `isQueued`.
    /// - Throws: What keeps any row in the outbox.
    func run(_ plan: ImportPlan) async throws(AppError) -> (count: Int, isQueued: Bool)
    /// - Returns: Whether any of the file's rows wait in the outbox.
    /// - Throws: `storage`.
    func isUnfinished(_ plan: ImportPlan) throws(AppError) -> Bool
}

/// Commits all of a file's rows to the outbox together with its digest, so an interrupted import is just an outbox
/// that has not been sent yet.
public struct DefaultImportUseCase: ImportUseCase {
    private static let sampleSize = 1_000
    private let engine: SyncEngine
    private let files: any RecordFiles
    private let origin: String
    private var outbox: any Outbox { engine.outbox }

    /// `origin` marks the server and account, so that an import can tell its own ids from another system's.
    public init(engine: SyncEngine, files: any RecordFiles, origin: String) {
        self.engine = engine
        self.files = files
        self.origin = origin
    }

    public func plan(_ path: String?, _ options: ImportOptions) async throws(AppError) -> ImportPlan {
        let collection = try engine.collection(options.collection)
        let format = if let format = options.format { format } else { try files.format(of: path) }
        let file = try files.read(path, as: collection.schema, format: format, encoding: options.encoding)
        let job = "\(collection.schema.name.plural) \(file.digest)"
        let earlier = try outbox.entryNumbers(ofJob: job)
        let history: ImportPlan.History =
            earlier == nil ? .new : try hasEntries(among: earlier) ? .interrupted : .finished
        let unchecked = ImportPlan(history: history, file: file, options: options, job: job, earlierEntries: earlier)
        guard history != .interrupted else { return unchecked }

        for name in [collection.schema.name] + collection.schema.fields.compactMap(\.target) {
            _ = try await engine.completeCopy(of: try engine.collection(name.plural))
        }
        return try plan(unchecked, match: options.match)
    }

    public func plan(_ earlier: ImportPlan, match: ImportOptions.NameMatch?) throws(AppError) -> ImportPlan {
        var options = earlier.options
        options.match = match
        var plan = ImportPlan(
            history: earlier.history, file: earlier.file, options: options, job: earlier.job,
            earlierEntries: earlier.earlierEntries)
        var planner = try ImportPlanner(plan, engine: engine, origin: origin)
        let columns = try planner.forEachWrite { row, write in
            guard let write else {
                plan.unchanged += 1
                return
            }
            if write.isCreate { plan.added += 1 } else { plan.changed += 1 }
            if plan.sample.count < Self.sampleSize { plan.sample.append((row, write)) }
        }
        let absent = (planner.schema.fields.map(\.name) + ["version", "origin"]).filter { !columns.known.contains($0) }
        plan.ignoredColumns = columns.ignored
        plan.misspeltColumns = columns.ignored.compactMap { heading in absent.closest(to: heading).map { (heading, $0) }
        }
        plan.existingNames = planner.existingNames.count
        return plan
    }

    public func run(_ plan: ImportPlan) async throws(AppError) -> (count: Int, isQueued: Bool) {
        let isOffline = engine.mode == .always
        guard let entries = try enqueue(plan) else { return (0, isOffline) }
        guard !isOffline else { return (plan.added + plan.changed, true) }
        var run = try OutboxRun(engine, trustsCopy: plan.history != .interrupted)
        try await run.sendAll(reportingOn: entries)
        if let problem = run.problem { throw problem }
        return (plan.history == .interrupted ? run.sent : entries.count, false)
    }

    public func isUnfinished(_ plan: ImportPlan) throws(AppError) -> Bool {
        try hasEntries(among: try outbox.entryNumbers(ofJob: plan.job))
    }

    private func hasEntries(among numbers: ClosedRange<Int>?) throws(AppError) -> Bool {
        guard let numbers else { return false }
        return try outbox.entries(from: numbers.lowerBound, limit: 1).contains { numbers.contains($0.number) }
    }

    /// Returns the numbers of the file's entries.
    private func enqueue(_ plan: ImportPlan) throws(AppError) -> ClosedRange<Int>? {
        try outbox.atomically { () throws(AppError) in
            // Another process may have imported the same file since this one planned to.
            let recorded = try outbox.entryNumbers(ofJob: plan.job)
            guard plan.history != .interrupted, recorded == plan.earlierEntries else { return recorded }
            var entries: ClosedRange<Int>?
            var planner = try ImportPlanner(plan, engine: engine, origin: origin)
            _ = try planner.forEachWrite { _, write throws(AppError) in
                guard let write else { return }
                let number = try outbox.enqueue(write, key: uniqueID()).number
                entries = (entries?.lowerBound ?? number)...number
            }
            guard planner.existingNames.isEmpty else { throw .invalid("match", .required) }
            if let entries { try outbox.noteJob(plan.job, entries: entries) }
            return entries
        }
    }
}
