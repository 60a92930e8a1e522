/// Reads records from a file. Checking is a step of its own, so that a front end can show the plan or ask.
public protocol ImportUseCase: Sendable {
    /// Syncs the stored copy, and checks the whole file. Nothing is queued or sent.
    /// - Returns: How many rows would be added, updated and skipped.
    /// - Throws: `invalidInput` for invalid rows, `EngineError.importedRows` for conflicting rows, or an outage error.
    func plan(_ path: String?, _ options: ImportOptions) async throws(AppError) -> ImportPlan
    /// Checks the plan's file again, after the user has chosen what to do about names that already exist.
    /// - Returns: The plan for that choice.
    /// - Throws: `invalidInput` for invalid rows, or `EngineError.importedRows` for conflicting rows.
    func plan(_ earlier: ImportPlan, match: ImportOptions.Match?) throws(AppError) -> ImportPlan
    /// - Returns: The file's headings, each with a sample value, for a user to choose from. Also the required fields
    ///   that have no column.
    /// - Throws: `notFound`, `storage` or `invalidInput`.
    func columns(of path: String, _ options: ImportOptions) throws(AppError) -> (
        samples: [(heading: String, value: String)], missing: [String]
    )
    /// Queues the rows, and sends them.
    /// - Returns: How many writes were sent, and why any others are still in the outbox.
    /// - Throws: `invalidInput` or `EngineError.importedRows` if the plan is out of date, or `storage`. In these cases
    ///   nothing has been written.
    func run(_ plan: ImportPlan) async throws(AppError) -> JobResult
}

/// Runs an import as a job (one command with many writes). The file's digest and the options identify the job, so a
/// repeated import is recognized.
public struct DefaultImportUseCase: ImportUseCase {
    private static let sampleSize = 1_000
    private let engine: SyncEngine
    private let files: any RecordFiles
    private let origin: String
    private var outbox: any Outbox { engine.outbox }

    /// `origin` identifies the server and account, so that an import can tell this server's ids from another system's.
    package init(engine: SyncEngine, files: any RecordFiles, origin: String) {
        self.engine = engine
        self.files = files
        self.origin = origin
    }

    /// An interrupted import is not checked again unless it overwrites, so its plan counts no rows.
    public func plan(_ path: String?, _ options: ImportOptions) async throws(AppError) -> ImportPlan {
        try await engine.mappingAsync {
            let collection = try engine.collection(options.collection)
            let file = try read(path, options)
            try check(options, against: file, collection.schema)
            let job = jobName(file, options, collection.schema)
            let earlier = try engine.commands.entryNumbers(ofJob: job)
            try engine.holds.requireNoInterruptedJob(except: earlier)
            var history = ImportPlan.History.new
            // This prefix matches an earlier import of the file with any options, since any of them has added the rows.
            if try engine.commands.hasJob(startingWith: jobName(file, ImportOptions(), collection.schema)) {
                history = .finished
            }
            if try earlier.map(outbox.count(among:)) ?? 0 > 0 { history = .interrupted }
            // An import that overwrites is checked again, because more records may have been lost since the
            // interruption.
            let onlySends = history == .interrupted && !options.overwrites
            let freshness =
                onlySends
                ? Freshness()
                : try await Freshness(updating: collection, and: engine.store.targets(of: collection), in: engine)
            let unchecked = ImportPlan(
                history: history, freshness: freshness, file: file, options: options, job: job, earlierEntries: earlier)
            return onlySends ? unchecked : try plan(unchecked, match: options.match)
        }
    }

    /// Reads only the file. A field with a fixed value does not count as missing.
    public func columns(of path: String, _ options: ImportOptions) throws(AppError) -> (
        samples: [(heading: String, value: String)], missing: [String]
    ) {
        try engine.mapping {
            let samples = try read(path, options).samples()
            let missing = try engine.collection(options.collection).schema.fields.filter { field in
                field.isRequired && options.fixed[field.name] == nil
                    && !samples.contains { $0.heading.isHeading(options.headings[field.name] ?? field.name) }
            }
            return (samples, missing.map(\.name))
        }
    }

    /// Uses the file that was already read, and the stored copy as it is. No request is made.
    public func plan(_ earlier: ImportPlan, match: ImportOptions.Match?) throws(AppError) -> ImportPlan {
        try engine.mapping {
            var options = earlier.options
            options.match = match
            var plan = ImportPlan(
                history: earlier.history, freshness: earlier.freshness, file: earlier.file, options: options,
                job: earlier.job,
                earlierEntries: earlier.earlierEntries)
            var planner = try ImportPlanner(plan, engine: engine, origin: origin)
            let columns = try planner.forEachWrite { write in
                guard let write else {
                    plan.unchanged += 1
                    return
                }
                if write.isCreate { plan.added += 1 } else { plan.changed += 1 }
                if plan.sample.count < Self.sampleSize { plan.sample.append(write) }
            }
            plan.ignoredColumns = columns.ignored
            plan.misspeltColumns = try columnsThatMayBeMeant(columns, of: plan, in: planner.schema)
            plan.existingNames = planner.existingNames.count
            plan.firstExistingName = planner.firstExistingName
            plan.restored = planner.restored
            plan.skipped = planner.faults.skipped.count
            plan.skippedFaults = planner.faults.skipped.errors
            plan.unchanged -= plan.skipped
            return plan
        }
    }

    /// Sends the remaining writes of an interrupted import, and does not queue those rows a second time.
    public func run(_ plan: ImportPlan) async throws(AppError) -> JobResult {
        try await engine.mappingAsync {
            let (earlier, new) = try outbox.atomically { () -> (QueuedJob?, QueuedJob?) in
                // Another process may have imported the same file since this plan was made.
                let recorded = try engine.commands.entryNumbers(ofJob: plan.job)
                try engine.holds.requireNoInterruptedJob(except: recorded)
                let isAsPlanned = recorded == plan.earlierEntries
                if isAsPlanned, plan.history != .interrupted { return (nil, try enqueue(plan)) }
                let resumed = try recorded.map { entries in try Jobs(engine).startJob(entries, on: plan.freshness) }
                return (resumed, isAsPlanned && plan.options.overwrites ? try enqueue(plan) : nil)
            }
            let resumed = await Jobs(engine).sendJob(earlier, on: plan.freshness)
            guard new != nil else { return resumed }
            var result = await Jobs(engine).sendJob(new, on: plan.freshness)
            result.sent += resumed.sent
            result.total += resumed.total
            result.left += resumed.left
            result.problem = resumed.problem ?? result.problem
            return result
        }
    }

    private func enqueue(_ plan: ImportPlan) throws -> QueuedJob? {
        var planner = try ImportPlanner(plan, engine: engine, origin: origin)
        let queued = try Jobs(engine).enqueueJob(on: plan.freshness) { enqueue in
            _ = try planner.forEachWrite { write in if let write { try enqueue(write) } }
        }
        guard planner.existingNames.isEmpty else { throw AppError.invalid("match", .required) }
        for (old, new) in planner.successors { try outbox.saveSuccessor(new, of: old, in: planner.schema.name) }
        if !planner.successors.isEmpty {
            try engine.core.writer.redirectToSuccessors(entriesBefore: queued?.entries.lowerBound ?? .max)
        }
        guard let entries = queued?.entries else { return nil }
        // Log the job under two names: with the options as they were typed, and with the user's later answers.
        for job in [plan.job, jobName(plan.file, plan.options, planner.schema)] {
            try engine.commands.logJob(job, entries: entries)
        }
        try engine.commands.logCommand(.writes(entries))
        return queued
    }

    /// Guesses which field an ignored column was meant for. Either the heading is close to the field's name, or the
    /// column's value is valid for a field that would otherwise get its default. For example, a `Qty` of 12 would be
    /// lost if the quantity defaulted to 1.
    private func columnsThatMayBeMeant(_ columns: ImportColumns, of plan: ImportPlan, in schema: Schema)
        throws -> [(heading: String, meant: String)]
    {
        guard !columns.ignored.isEmpty else { return [] }
        let absent = (schema.editableFields.map(\.name) + ["version", "origin"]).filter {
            !columns.known.contains($0) && plan.options.fixed[$0] == nil
        }
        let defaulted = plan.added == 0 ? [] : absent.compactMap(schema.field).filter { !$0.canBeEmpty }
        let samples = Dictionary(defaulted.isEmpty ? [] : try plan.file.samples().map { ($0, $1) }) { first, _ in first
        }
        return columns.ignored.compactMap { heading in
            let value = samples[heading] ?? ""
            let fitting = value.isEmpty ? nil : defaulted.first { (try? $0.value(of: value)) != nil }
            return (absent.closest(to: heading) ?? fitting?.name).map { (heading, $0) }
        }
    }

    private func jobName(_ file: any ImportFile, _ options: ImportOptions, _ schema: Schema) -> String {
        "\(schema.name.plural) \(file.digest)\(options.mark)"
    }

    private func read(_ path: String?, _ options: ImportOptions) throws -> any ImportFile {
        let format = if let format = options.format { format } else { try files.format(of: path) }
        return try files.read(
            path, as: try engine.collection(options.collection).schema, format: format, options: options)
    }

    private func check(_ options: ImportOptions, against file: any ImportFile, _ schema: Schema) throws {
        let names = schema.fields.map(\.name)
        let headings = options.headings.isEmpty ? [] : try file.samples().map(\.heading)
        try validate { form in
            for name in options.fixed.keys.sorted() {
                form.require(names.contains(name), InputName.fixedValues, else: .notOneOf(names))
            }
            form.add(schema.errors(inEdit: options.fixed))
            for (name, wanted) in options.headings.sorted(by: <) {
                form.require((["id"] + names).contains(name), InputName.headings, else: .notOneOf(["id"] + names))
                form.require(
                    headings.contains { $0.isHeading(wanted, among: headings) }, name,
                    else: .file(.noSuchColumn(wanted, among: headings)))
                form.require(
                    options.headings.values.count { $0.isHeading(wanted, among: headings) } <= 1, name,
                    else: .file(.repeatedColumn))
            }
            if case .field(let name) = options.match {
                form.require(names.contains(name), "match", else: .notOneOf(names + ["none"]))
            }
        }
    }
}
