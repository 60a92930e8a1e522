/// One value in the answer to a query.
public enum SQLCell: Equatable, Sendable {
    case null
    /// A number, formatted as in JSON.
    case number(String)
    case text(String)

    /// The cell's text, which is empty for `null`.
    public var text: String {
        switch self {
        case .null: ""
        case .number(let text), .text(let text): text
        }
    }
}

/// Where the answer to a query goes.
public enum SQLOutput: Sendable {
    /// Calls the function with the column names and the next batch of rows. The function is called at least once.
    case rows(@Sendable (_ columns: [String], _ rows: [[SQLCell]]) -> Void)
    /// CSV on standard output, with an apostrophe before a cell that a spreadsheet would run as a formula.
    case csv
    /// Like `csv`, but with a byte-order mark, and also with an apostrophe before a cell that Excel would rewrite.
    case excel
}

/// Describes the data that a query's answer is based on.
public struct SQLReport: Equatable, Sendable {
    /// The server or, if any collection that the query reads could not be synced, the oldest such copy.
    public let source: Source
    /// How many unsent writes are applied to the collections that the query reads.
    public let unsent: Int
}

/// The stored copies as SQL views, one for each collection, with unsent writes applied.
package protocol SQLViews: Sendable {
    var views: [(name: String, columns: [String])] { get }

    /// - Returns: The names of the views that a query reads.
    /// - Throws: `invalidInput` unless the query is a single SELECT on the views.
    func check(_ sql: String) throws(AppError) -> Set<String>

    /// - Throws: The same errors as `check`, `invalidInput` if the query exceeds a limit, `cancelled` or `storage`.
    func run(_ sql: String, to output: SQLOutput) throws(AppError)
}

/// Runs SQL queries on the stored copies.
public protocol SQLUseCase: Sendable {
    /// Each collection's view. The column names are the JSON keys of the collection's records.
    var views: [(name: String, columns: [String])] { get }

    /// Syncs the stored copies that the query reads, and then runs the query.
    /// - Returns: The data that the answer is based on.
    /// - Throws: `invalidInput` if the query is not a single SELECT on the views, or exceeds a limit. Also `cancelled`,
    ///   or an outage error.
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
