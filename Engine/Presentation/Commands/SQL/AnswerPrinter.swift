import EngineDomain
import StrataPresentation
import StrataTerminal
import Synchronization

/// Prints a query's rows as they arrive, as a table or as JSON.
final class AnswerPrinter: Sendable {
    private struct Progress {
        var rows = 0
        /// Empty until the first rows arrive. A column grows if later rows are wider.
        var widths: [Int] = []
        var isRightAligned: [Bool] = []
        var hiddenColumns = 0
    }

    private let console: any FullConsole
    private let isJSON: Bool
    private let progress = Mutex(Progress())

    init(console: any FullConsole, isJSON: Bool) {
        self.console = console
        self.isJSON = isJSON
    }

    @Sendable func print(columns: [String], rows: [[SQLCell]]) {
        progress.withLock { progress in
            if isJSON {
                printJSON(columns, rows, isFirst: progress.rows == 0)
            } else {
                printTable(columns, rows, &progress)
            }
            progress.rows += rows.count
        }
    }

    func finish() {
        guard !isJSON else { return console.output(partOfJSON: JSON(part: "]}\n")) }
        let (rows, hidden) = progress.withLock { ($0.rows, $0.hiddenColumns) }
        guard console.width != nil else { return }
        console.hint(rows.counting("row") + (hidden > 0 ? " · \(hidden.counting("more column")) did not fit" : ""))
    }

    private func printJSON(_ columns: [String], _ rows: [[SQLCell]], isFirst: Bool) {
        let start = isFirst ? #"{"columns":\#(JSON(columns.map { JSON($0) }).text),"rows":["# : ","
        let texts = rows.map { row in
            JSON(
                row.map {
                    if case .number(let text) = $0 { JSON(part: text) } else { $0 == .null ? .null : JSON($0.text) }
                }
            ).text
        }
        console.output(partOfJSON: JSON(part: start + texts.joined(separator: ",")))
    }

    private func printTable(_ columns: [String], _ rows: [[SQLCell]], _ progress: inout Progress) {
        let isFirst = progress.widths.isEmpty
        if isFirst {
            progress.widths = columns.map { Text($0).width }
            progress.isRightAligned = columns.indices.map { index in
                rows.contains { if case .number = $0[index] { true } else { false } }
            }
        }
        let limit = console.width
        let decimals = columns.indices.map { index in limit == nil ? 0 : rows.map { $0[index].decimals }.max() ?? 0 }
        let cells = rows.map { zip($0, decimals).map { Text($1 == 0 ? $0.text : $0.text(decimals: $1)) } }
        for row in cells { progress.widths = zip(progress.widths, row).map { max($0, min($1.width, 200)) } }
        // Only text columns may be narrowed, so a number is never truncated.
        let layout = zip(columns, progress.isRightAligned).map {
            Table.Column(heading: $0, narrowest: $1 ? nil : 24, isRightAligned: $1)
        }
        let table = Table(columns: layout)
        let widths = table.fit(progress.widths, into: limit)
        progress.hiddenColumns = max(progress.hiddenColumns, columns.count - widths.count)
        console.output(
            ((isFirst ? [table.heading] : []) + cells).map { table.line(of: $0, widths: widths, limit: limit) })
    }
}

// On a terminal, the decimal points in a column line up. Most fractions are money, so they get at least two decimals.
extension SQLCell {
    /// The number of digits after the decimal point. Zero for text, integers and numbers with an exponent.
    fileprivate var decimals: Int {
        guard case .number(let text) = self, !text.contains("e" as Character), let point = text.firstIndex(of: ".")
        else { return 0 }
        return text[point...].count - 1
    }

    fileprivate func text(decimals most: Int) -> String {
        decimals == 0 ? text : text + String(repeating: "0", count: max(0, min(max(most, 2), 6) - decimals))
    }
}
