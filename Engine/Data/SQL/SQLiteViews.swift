package import EngineDomain
import EngineInfrastructure
import EngineSync
import Foundation
import StrataData
package import StrataDomain
import StrataInfrastructure
package import StrataSyncSQLite

/// Runs a user's SQL query on a separate database connection.
package struct SQLiteViews: SQLViews {
    private static let mostRows = 5_000_000
    private static let mostBytes = 1 << 30

    private let account: AccountDatabase
    private let marks: ExportMarks

    package init(_ account: AccountDatabase, marks: ExportMarks) {
        self.account = account
        self.marks = marks
    }

    package var views: [(name: String, columns: [String])] {
        account.tables.map { ($0.schema.name.plural, $0.viewColumns(marks).map(\.name)) }
    }

    package func check(_ sql: String) throws(AppError) -> Set<String> { try query(sql).viewsRead }

    package func run(_ sql: String, to output: SQLOutput) throws(AppError) {
        let query = try query(sql)
        switch output {
        case .rows(let show): try forEachPage(of: query) { show(query.columns, $0) }
        case .csv, .excel:
            let isForExcel = if case .excel = output { true } else { false }
            let file = ReplacingFile(standardOutput: "standard output")
            var bytes: [UInt8] = isForExcel ? [0xEF, 0xBB, 0xBF] : []
            func append(_ row: [SQLCell]) {
                CSVWriter.append(row.map { $0.inCSV(forExcel: isForExcel) }, delimiter: UInt8(ascii: ","), to: &bytes)
            }
            append(query.columns.map(SQLCell.text))
            try forEachPage(of: query) { rows throws(AppError) in
                rows.forEach(append)
                let safe = isatty(STDOUT_FILENO) == 1 ? LocalRecordFiles.withoutControls(bytes) : bytes
                try storing { () throws(StorageError) in try file.write(safe) }
                bytes = []
            }
            try storing(file.commit)
        }
    }

    private func query(_ sql: String) throws(AppError) -> GuardedQuery {
        let database = try syncing(account.newConnection)
        try storing { () throws(StorageError) in
            // Formats a time as in the JSON output. SQLite's own `strftime` takes three times as long.
            try database.define("time_text", arguments: 1) { arguments in
                .text(Int(String(decoding: arguments[0], as: UTF8.self)).map { Timestamp(microseconds: $0).rfc3339 })
            }
        }
        do {
            return try GuardedQuery(
                sql, on: database, views: account.tables.map { $0.view(marks) },
                instants: InstantCollation(instant: Self.instant))
        } catch {
            throw error.mapped
        }
    }

    /// Parses a time in RFC 3339 or SQLite format, and returns microseconds. The text may end after the year, month,
    /// day or minute.
    private static func instant(_ text: String) -> Int? {
        if let whole = Timestamp(rfc3339: text) { return whole.microseconds }
        let isDay = [4, 7, 10].contains(text.utf8.count)
        let completed =
            isDay
            ? text + "0000-01-01T00:00:00".dropFirst(text.utf8.count)
            : text.prefix(16) + ":00" + text.dropFirst(16).trimmed
        return Timestamp(rfc3339: completed)?.microseconds
    }

    /// Calls `body` with up to a thousand rows at a time. `body` is called at least once, even if there are no rows.
    private func forEachPage(of query: GuardedQuery, _ body: ([[SQLCell]]) throws(AppError) -> Void) throws(AppError) {
        var page: [[SQLCell]] = []
        var (count, bytes, bytesShown) = (0, 0, 0)
        func next() throws(AppError) -> [SQLCell]? {
            do { return try query.next()?.map(SQLCell.init) } catch { throw error.mapped }
        }
        while let row = try next() {
            count += 1
            bytes += row.reduce(0) { $0 + $1.text.utf8.count + 1 }
            guard count <= Self.mostRows, bytes <= Self.mostBytes else { throw GuardedQuery.Failure.tooLarge.mapped }
            page.append(row)
            guard page.count == 1_000 || bytes - bytesShown > 1 << 20 else { continue }
            try body(page)
            (page, bytesShown) = ([], bytes)
        }
        if !page.isEmpty || count == 0 { try body(page) }
    }
}

extension GuardedQuery.Failure {
    fileprivate var mapped: AppError {
        switch self {
        case .malformed(let message): .invalid("sql", .input(.badSQL(message)))
        case .parameter(let name): .invalid("sql", .input(.sqlParameter(name)))
        case .notATime(let text): .invalid("sql", .input(.notATimeInSQL(text)))
        case .forbidden: .invalid("sql", .input(.notAQuery))
        case .tooLarge: .invalid("sql", .input(.queryTooLarge))
        case .cancelled: .cancelled
        case .storage(let error): error.mapped
        }
    }
}

extension SQLCell {
    fileprivate init(_ cell: GuardedQuery.Cell) {
        switch cell {
        case .null: self = .null
        case .text(let text): self = .text(text)
        case .integer(let number): self = .number(String(number))
        case .real(let number) where !number.isFinite: self = .text(String(number))
        case .real(let number):
            // Remove floating-point noise, so that 0.30000000000000004 is shown as 0.3.
            let decimal = number.asMillionths(orWithin: 1e-9).flatMap { $0 == 0 ? nil : Double(millionths: Int128($0)) }
            self = .number(String(decimal ?? number))
        }
    }

    fileprivate func inCSV(forExcel: Bool) -> String {
        switch self {
        case .text(let text):
            forExcel ? SpreadsheetCell.guarding(text, forExcel: true) : SpreadsheetCell.guardingFormula(text)
        case .number(let text) where forExcel && !text.contains("." as Character):
            SpreadsheetCell.guardingNumber(forExcel: text)
        case .number, .null: text
        }
    }
}
