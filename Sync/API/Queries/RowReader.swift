import StrataSyncCore
import StrataSyncSQLite
import Synchronization

/// Reads the rows of one model. Its calls block until the database has answered.
final class RowReader<Model: SyncModel>: Sendable {
    let model: ModelSchema<Model>
    private let database: StandaloneDatabase
    /// Nil until the database has been asked.
    private let hasUnknownValues = Mutex<Bool?>(nil)
    /// The server's ids of the rows that had a value which no longer decodes.
    private let undecodable = Mutex<Set<String>>([])

    init(_ model: ModelSchema<Model>, in database: StandaloneDatabase) {
        self.model = model
        self.database = database
    }

    func row(_ id: Reference<Model>) throws -> Synced<Model>? {
        var selection = RowSelection()
        selection.id = try database.currentID(for: id.id, in: model.schema.name)
        var found: Synced<Model>?
        try database.forEachRow(of: model.schema, selection) { row in
            found = try synced(row)
            return false
        }
        return found
    }

    func rows(_ query: Query<Model>) throws -> [Synced<Model>] {
        var (selection, tests, sortsInSwift) = try plan(query)
        let limit = query.mostRows ?? .max
        let hasTests = !tests.isEmpty
        if !hasTests, !sortsInSwift { selection.limit = query.mostRows }
        var rows: [Synced<Model>] = []
        try database.forEachRow(of: model.schema, selection) { stored in
            let row = try synced(stored)
            if !hasTests || tests.allSatisfy({ $0.isMet(row.value) }) { rows.append(row) }
            return sortsInSwift || rows.count < limit
        }
        if sortsInSwift { rows.sort { isBefore($0.value, $1.value, by: query.sorts) } }
        return rows.count > limit ? Array(rows.prefix(limit)) : rows
    }

    func count(_ query: Query<Model>) throws -> Int {
        let (selection, tests, _) = try plan(query)
        guard tests.isEmpty else { return try rows(query).count }
        return min(try database.countRows(of: model.schema, selection), query.mostRows ?? .max)
    }

    /// - Returns: The rows that the next pull should fetch again.
    func takeUndecodableIDs() -> Set<String> { undecodable.withLock { exchange(&$0, with: []) } }

    /// Call this after a sync, which may have fetched the unknown values.
    func checkForUnknownValuesAgain() { hasUnknownValues.withLock { if $0 == true { $0 = nil } } }

    /// Splits a query into the part for SQLite and the part for Swift.
    private func plan(_ query: Query<Model>) throws -> (RowSelection, tests: [Condition<Model>], sortsInSwift: Bool) {
        // An unknown value is shown as its default, which SQLite does not know.
        let usesSQL = try !(hasUnknownValues.withLock { $0 } ?? findUnknownValues())
        var selection = RowSelection()
        var tests: [Condition<Model>] = []
        for condition in query.conditions {
            guard usesSQL, var stored = condition.stored, let field = model.schema.field(stored.fieldName) else {
                tests.append(condition)
                continue
            }
            if let target = field.target {
                stored.value = try stored.value.mappingIDs { try database.currentID(for: $0, in: target) }
            }
            selection.filters.append(Filter(field: field, comparison: stored.comparison, value: stored.value))
        }
        let sorts = query.sorts.compactMap { sort in
            sort.fieldName.flatMap(model.schema.field).map { RecordQuery.Sort($0, isDescending: sort.isDescending) }
        }
        let sortsInSwift = !query.sorts.isEmpty && (!usesSQL || sorts.count < query.sorts.count)
        if !sortsInSwift { selection.sorts = sorts }
        return (selection, tests, sortsInSwift)
    }

    private func findUnknownValues() throws -> Bool {
        let found = try database.hasUnknownValues(in: model.schema)
        hasUnknownValues.withLock { $0 = found }
        return found
    }

    private func isBefore(_ left: Model, _ right: Model, by sorts: [Query<Model>.Sort]) -> Bool {
        for sort in sorts {
            if let isAscending = sort.isAscending(left, right) { return isAscending != sort.isDescending }
        }
        return false
    }

    private func synced(_ row: VisibleRow) throws -> Synced<Model> {
        let currentID = row.currentID
        let isPending = row.isPending
        let serverID = isPending && currentID.hasPrefix(AnyRecord.localPrefix) ? nil : currentID
        let id = try row.firstID(of: currentID)
        var value = model.defaults
        var notLoaded: [String] = []
        for column in model.synced where !column.field.decode(try row.value(of: column.info), &value) {
            notLoaded.append(column.field.name)
        }
        for column in model.deviceOnly {
            _ = column.field.decode(try row.deviceValue(of: column.info, firstID: id), &value)
        }
        if !notLoaded.isEmpty, let serverID { undecodable.withLock { _ = $0.insert(serverID) } }
        return Synced(
            id: Reference(id), value: value, serverID: serverID, isPending: isPending, fieldsNotLoaded: notLoaded)
    }
}
