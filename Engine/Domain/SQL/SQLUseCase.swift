/// One value in the answer to a query.
public enum SQLCell: Equatable, Sendable {
    case null
    /// As JSON would write it.
    case number(String)
    case text(String)

    /// Empty for null.
    public var text: String {
        switch self {
        case .null: ""
        case .number(let text), .text(let text): text
        }
    }
}

/// Where the answer to a query goes.
public enum SQLOutput: Sendable {
    /// It is called at least once, with the columns' names and the next rows.
    case rows(@Sendable (_ columns: [String], _ rows: [[SQLCell]]) -> Void)
    /// CSV on standard output, with an apostrophe before a cell that a spreadsheet would run as a formula.
    case csv
    /// As `csv`, with a byte-order mark, and also with an apostrophe before a cell that Excel would rewrite.
    case excel
}

/// What the answer to a query rests on.
public struct SQLReport: Equatable, Sendable {
    /// The server or, if any collection that the query reads could not be synced, the oldest such copy.
    public let source: Source
    /// How many unsent writes those collections show.
    public let unsent: Int
}

/// The stored copies as views, one for each collection, with the unsent writes on top.
package protocol SQLViews: Sendable {
    var views: [(name: String, columns: [String])] { get }

    /// - Returns: The names of the views that a query reads.
    /// - Throws: `invalidInput` for anything but one SELECT on them.
    func check(_ sql: String) throws(AppError) -> Set<String>

    /// - Throws: What `check` does, `invalidInput` past a limit, `cancelled` or `storage`.
    func run(_ sql: String, to output: SQLOutput) throws(AppError)
}

/// Answers questions in SQL, from the stored copy.
public protocol SQLUseCase: Sendable {
    /// Each collection's view, whose columns are the keys of its records' JSON.
    var views: [(name: String, columns: [String])] { get }

    /// Brings the copies that the query reads up to date, and runs it.
    /// - Returns: What the answer rests on.
    /// - Throws: `invalidInput` for anything but one SELECT on the views, or past a limit; `cancelled`, or an outage.
    func run(_ sql: String, to output: SQLOutput) async throws(AppError) -> SQLReport
}

/// An answer from part of a collection would be wrong, so each copy must be complete.
package struct DefaultSQLUseCase: SQLUseCase {
    private let engine: SyncEngine
    private let store: any SQLViews

    package init(engine: SyncEngine, store: any SQLViews) {
        self.engine = engine
        self.store = store
    }

    package var views: [(name: String, columns: [String])] { store.views }

    package func run(_ sql: String, to output: SQLOutput) async throws(AppError) -> SQLReport {
        try await engine.mappingAsync {
            let names = try store.check(sql)
            let wanted = engine.store.collections.filter { names.contains($0.schema.name.plural) }
            var freshness = Freshness()
            if let first = wanted.first {
                freshness = try await Freshness(updating: first, and: wanted, in: engine, waitsOutOutage: true)
            }
            var outdated: [CopyState] = []
            var unsent = 0
            for collection in wanted {
                let state = try collection.copy.state()
                guard state.isComplete else { throw AppError.engine(.notStored) }
                try collection.copy.requireEveryRecord()
                if !freshness.fresh.contains(collection.schema.name) { outdated.append(state) }
                let writes = try engine.outbox.count(in: collection.schema.name)
                unsent += writes.creates + writes.others
            }
            try store.run(sql, to: output)
            let oldest = outdated.min { $0.asOf ?? .notGiven < $1.asOf ?? .notGiven }
            return SQLReport(source: oldest?.source ?? .server, unsent: unsent)
        }
    }
}
