/// Reads records from a file. Checking is a step of its own, so that a front end can show the plan or ask.
public protocol ImportUseCase: Sendable {
    /// Brings the copy up to date, and checks the whole file. It writes nothing.
    /// - Returns: How many rows would be added, updated and passed over.
    /// - Throws: `invalidInput` or `conflict`, with every bad row, or an outage.
    func plan(_ path: String?, _ options: ImportOptions) async throws(AppError) -> ImportPlan
    /// Checks the plan's file again, now that the user has said what to do about the names that exist.
    /// - Returns: The plan under that choice.
    /// - Throws: `invalidInput` or `conflict`, with every bad row.
    func plan(_ earlier: ImportPlan, match: ImportOptions.Match?) throws(AppError) -> ImportPlan
    /// - Returns: The file's headings with a value of each, for a user to choose from, and the required fields that have
    ///   no column.
    /// - Throws: `notFound`, `storage` or `invalidInput`.
    func columns(of path: String, _ options: ImportOptions) throws(AppError) -> (
        samples: [(heading: String, value: String)], missing: [String]
    )
    /// Queues the rows, and sends them.
    /// - Returns: How many writes have left, and what keeps any other in the outbox.
    /// - Throws: `invalidInput` or `conflict` if the plan no longer holds, or `storage`. Nothing has been written then.
    func run(_ plan: ImportPlan) async throws(AppError) -> JobResult
}

/// An import is a job, which is remembered by its file's digest and its options.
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
        let file = try read(path, options)
        try check(options, against: file, collection.schema)
        let job = jobName(file, options, collection.schema)
        let earlier = try outbox.entryNumbers(ofJob: job)
        let history: ImportPlan.History =
            try earlier.map(outbox.hasEntries).map { $0 ? .interrupted : .finished } ?? .new
        var source = Source.server
        for name in collection.schema.fields.compactMap(\.target) + [collection.schema.name]
        where history != .interrupted {
            source = try await engine.latestCopy(of: try engine.collection(name.plural))
        }
        let unchecked = ImportPlan(
            history: history, source: source, file: file, options: options, job: job, earlierEntries: earlier)
        return history == .interrupted ? unchecked : try plan(unchecked, match: options.match)
    }

    public func columns(of path: String, _ options: ImportOptions) throws(AppError) -> (
        samples: [(heading: String, value: String)], missing: [String]
    ) {
        let samples = try read(path, options).samples()
        let missing = try engine.collection(options.collection).schema.fields.filter { field in
            field.isRequired && options.fixed[field.name] == nil
                && !samples.contains { $0.heading.isHeading(options.headings[field.name] ?? field.name) }
        }
        return (samples, missing.map(\.name))
    }

    public func plan(_ earlier: ImportPlan, match: ImportOptions.Match?) throws(AppError) -> ImportPlan {
        var options = earlier.options
        options.match = match
        var plan = ImportPlan(
            history: earlier.history, source: earlier.source, file: earlier.file, options: options, job: earlier.job,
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
        let absent = (planner.schema.fields.map(\.name) + ["version", "origin"]).filter {
            !columns.known.contains($0) && options.fixed[$0] == nil
        }
        plan.ignoredColumns = columns.ignored
        plan.misspeltColumns = columns.ignored.compactMap { heading in absent.closest(to: heading).map { (heading, $0) }
        }
        plan.existingNames = planner.existingNames.count
        plan.firstExistingName = planner.firstExistingName
        plan.restored = planner.broughtBack.count
        plan.skipped = planner.skipped
        plan.skippedFaults = planner.skippedFaults
        plan.unchanged -= planner.skipped
        return plan
    }

    public func run(_ plan: ImportPlan) async throws(AppError) -> JobResult {
        let entries = try outbox.atomically { () throws(AppError) in
            // Another process may have imported the same file since this one planned to.
            let recorded = try outbox.entryNumbers(ofJob: plan.job)
            return plan.history != .interrupted && recorded == plan.earlierEntries ? try enqueue(plan) : recorded
        }
        return await engine.send(entries, plannedFrom: plan.source, trustsCopy: plan.history != .interrupted)
    }

    private func enqueue(_ plan: ImportPlan) throws(AppError) -> ClosedRange<Int>? {
        var planner = try ImportPlanner(plan, engine: engine, origin: origin)
        let entries = try engine.enqueue { enqueue throws(AppError) in
            _ = try planner.forEachWrite { _, write throws(AppError) in if let write { try enqueue(write) } }
        }
        guard planner.existingNames.isEmpty else { throw .invalid("match", .required) }
        guard let entries else { return nil }
        for (old, new) in planner.newIDs { try outbox.noteSuccessor(new, of: old, in: planner.schema.name) }
        // Under the options as they were typed, and as they are with the user's answers.
        for job in [plan.job, jobName(plan.file, plan.options, planner.schema)] {
            try outbox.noteJob(job, entries: entries)
        }
        try outbox.noteCommand(entries)
        return entries
    }

    private func jobName(_ file: any ImportFile, _ options: ImportOptions, _ schema: Schema) -> String {
        "\(schema.name.plural) \(file.digest)\(options.mark)"
    }

    private func read(_ path: String?, _ options: ImportOptions) throws(AppError) -> any ImportFile {
        let format = if let format = options.format { format } else { try files.format(of: path) }
        return try files.read(
            path, as: try engine.collection(options.collection).schema, format: format, options: options)
    }

    private func check(_ options: ImportOptions, against file: any ImportFile, _ schema: Schema) throws(AppError) {
        let names = schema.fields.map(\.name)
        let headings = options.headings.isEmpty ? [] : try file.samples().map(\.heading)
        try validate { form in
            for name in options.fixed.keys.sorted() {
                form.require(names.contains(name), "set", else: .notOneOf(names))
            }
            form.add(schema.errors(inEdit: options.fixed))
            for (name, wanted) in options.headings.sorted(by: <) {
                form.require((["id"] + names).contains(name), "map", else: .notOneOf(["id"] + names))
                form.require(
                    headings.contains { $0.isHeading(wanted) }, name, else: .noSuchColumn(wanted, among: headings))
                form.require(options.headings.values.count { $0.isHeading(wanted) } == 1, name, else: .repeatedColumn)
            }
            if case .field(let name) = options.match {
                form.require(names.contains(name), "match", else: .notOneOf(names + ["none"]))
            }
        }
    }
}
