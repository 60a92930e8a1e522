/// A file that has been checked, and what importing it would do.
public struct ImportPlan: Sendable {
    public enum History: Equatable, Sendable {
        case new
        /// Its rows are in the outbox already, and only need sending.
        case interrupted
        case finished
    }

    public var added = 0
    public var changed = 0
    public var unchanged = 0
    /// The first of the writes, by row, for a dry run to show.
    public var sample: [(row: Int, write: Write)] = []
    public var columns = ImportColumns(known: [], ignored: [])
    /// How many of the names to be added belong to an item already. A plan with any needs a `NameMatch` to run.
    public var existingNames = 0
    public var history: History = .new
    let file: any ImportFile
    var options: ImportOptions
    let earlierEntries: ClosedRange<Int>?

    public var wouldAddAgain: Bool { history == .finished && added > 0 }
}

/// Reads a catalogue from a file. Checking is a step of its own, so that a front end can show the plan or ask.
public protocol ImportUseCase: Sendable {
    /// Syncs and checks the whole file. It writes nothing.
    func plan(_ path: String?, _ options: ImportOptions, _ policy: OfflinePolicy)
        async throws(AppError) -> ImportPlan
    /// Checks the plan's file again, now that the user has said what to do about the names that exist.
    func plan(_ earlier: ImportPlan, match: NameMatch?) throws(AppError) -> ImportPlan
    /// Returns the number of rows that were sent or, offline, queued.
    func run(_ plan: ImportPlan, _ policy: OfflinePolicy) async throws(AppError) -> Int
    /// Whether any of the file's rows wait in the outbox.
    func isUnfinished(_ plan: ImportPlan) throws(AppError) -> Bool
}

/// Commits all of a file's rows to the outbox together with its digest, so an interrupted import is just an outbox
/// that has not been sent yet.
public struct OutboxedImport: ImportUseCase {
    private static let sampleSize = 1_000
    private let catalogue: Catalogue
    private let files: any CatalogueFiles
    private let origin: String
    private var store: any ItemStore { catalogue.store }

    public init(catalogue: Catalogue, files: any CatalogueFiles, origin: String) {
        self.catalogue = catalogue
        self.files = files
        self.origin = origin
    }

    public func plan(_ path: String?, _ options: ImportOptions, _ policy: OfflinePolicy) async throws(AppError)
        -> ImportPlan
    {
        do throws(AppError) {
            let file = try files.read(path, format: try options.format.orNamed(by: path), encoding: options.encoding)
            let earlier = try store.importedEntries(digest: file.digest)
            var plan = ImportPlan(file: file, options: options, earlierEntries: earlier)
            if earlier != nil { plan.history = try isUnfinished(plan) ? .interrupted : .finished }
            guard plan.history != .interrupted else { return plan }

            if policy == .always { _ = try catalogue.completeCopy() } else { try await catalogue.refreshCopy() }
            return try self.plan(plan, match: options.match)
        } catch { throw error.noted() }
    }

    public func plan(_ earlier: ImportPlan, match: NameMatch?) throws(AppError) -> ImportPlan {
        var plan = ImportPlan(file: earlier.file, options: earlier.options, earlierEntries: earlier.earlierEntries)
        plan.history = earlier.history
        plan.options.match = match
        let found = try forEachWrite(of: plan) { row, write in
            guard let write else {
                plan.unchanged += 1
                return
            }
            if write.isCreate { plan.added += 1 } else { plan.changed += 1 }
            if plan.sample.count < Self.sampleSize { plan.sample.append((row, write)) }
        }
        plan.columns = found.columns
        plan.existingNames = found.existingNames
        return plan
    }

    public func run(_ plan: ImportPlan, _ policy: OfflinePolicy) async throws(AppError) -> Int {
        do throws(AppError) {
            guard let entries = try enqueue(plan) else { return 0 }
            guard policy != .always else { return plan.added + plan.changed }
            let sender = OutboxSender(catalogue, trustsCopy: plan.history != .interrupted)
            let report = try await sender.sendAll(width: 8, reportingOn: entries)
            if let problem = report.problem { throw problem }
            if let left = try firstEntry(among: entries) {
                throw .conflict(
                    .heldUp(byEntry: try store.entries(for: left.write.itemID).first?.number ?? left.number))
            }
            return plan.history == .interrupted ? report.sent : entries.count
        } catch { throw error.noted() }
    }

    public func isUnfinished(_ plan: ImportPlan) throws(AppError) -> Bool {
        try firstEntry(among: try store.importedEntries(digest: plan.file.digest)) != nil
    }

    private func firstEntry(among numbers: ClosedRange<Int>?) throws(AppError) -> OutboxEntry? {
        guard let numbers else { return nil }
        return try store.entries(from: numbers.lowerBound, limit: 1).first { numbers.contains($0.number) }
    }

    private func enqueue(_ plan: ImportPlan) throws(AppError) -> ClosedRange<Int>? {
        try store.atomically { () throws(AppError) in
            // Another process may have imported the same file since this one planned to.
            let recorded = try store.importedEntries(digest: plan.file.digest)
            guard plan.history != .interrupted, recorded == plan.earlierEntries else { return recorded }
            var entries: ClosedRange<Int>?
            let (_, existingNames) = try forEachWrite(of: plan) { _, write throws(AppError) in
                guard let write else { return }
                let number = try store.enqueue(write, key: OutboxEntry.newKey()).number
                entries = (entries?.lowerBound ?? number)...number
            }
            guard existingNames == 0 else { throw .invalid(Field("match"), .required) }
            if let entries { try store.recordImport(digest: plan.file.digest, entries: entries) }
            return entries
        }
    }

    private func forEachWrite(of plan: ImportPlan, _ body: (Int, Write?) throws(AppError) -> Void) throws(AppError)
        -> (columns: ImportColumns, existingNames: Int)
    {
        var planner = ImportPlanner(file: plan.file, store: store, origin: origin, options: plan.options)
        let columns = try plan.file.forEachRow { row throws(AppError) in
            try body(row.number, try planner.write(for: row))
        }
        try planner.finish()
        return (columns, planner.existingNames.count)
    }
}
