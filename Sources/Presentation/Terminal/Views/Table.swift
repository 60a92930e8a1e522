/// Lays out rows in aligned columns that fit the width of the terminal.
public struct Table {
    public struct Column: Sendable {
        package let heading: String
        /// The minimum width to which the column may be truncated. If nil, the column is never narrowed, which is right
        /// for an id or a price.
        package let narrowest: Int?
        package let isRightAligned: Bool

        public init(heading: String, narrowest: Int? = nil, isRightAligned: Bool = false) {
            self.heading = heading
            self.narrowest = narrowest
            self.isRightAligned = isRightAligned
        }
    }

    private static let gap = 2
    private(set) var columns: [Column]
    private var rows: [[Text]]

    /// Each row must have one cell for each column.
    public init(columns: [Column], rows: [[Text]] = []) {
        self.columns = columns
        self.rows = rows
    }

    /// Inserts a column on the left. `cells` must have one cell for each row.
    package mutating func prepend(_ heading: String, _ cells: [Text]) {
        columns.insert(Column(heading: heading), at: 0)
        rows = zip(cells, rows).map { [$0] + $1 }
    }

    /// Inserts a column with `@1`, `@2` and so on. A later command can use these numbers to refer to a row.
    package mutating func prependRowNumbers() { prepend("", rows.indices.map { Text("@\($0 + 1)", .cyan) }) }

    package var heading: [Text] { columns.map { Text($0.heading, .dim) } }

    /// Returns the heading and the rows. If `limit` is set, no line is wider than `limit`.
    public func lines(width limit: Int?) -> [Text] {
        let all = [heading] + rows
        let widths = fit(columns.indices.map { index in all.lazy.map { $0[index].width }.max() ?? 0 }, into: limit)
        return all.map { line(of: $0, widths: widths, limit: limit) }
    }

    package func line(of row: [Text], widths: [Int], limit: Int?) -> Text {
        var line = Text("")
        var pendingSpaces = 0
        for (index, width) in widths.enumerated() {
            let cell = limit == nil ? row[index] : row[index].truncated(to: width)
            let used = cell.width
            let spare = max(0, width - used)
            let before = columns[index].isRightAligned ? spare : 0
            // Write padding only before a cell that has text, so that the line has no trailing spaces.
            if used > 0 {
                line = line + .spaces(pendingSpaces + before) + cell
                pendingSpaces = -before
            }
            pendingSpaces += spare + Self.gap
        }
        return line.truncated(to: limit)
    }

    /// Returns column widths that fit into `limit`. Drops columns from the right until the remaining ones can fit at
    /// their minimum widths, and then narrows the columns that have the most room to spare.
    package func fit(_ natural: [Int], into limit: Int?) -> [Int] {
        guard let limit else { return natural }
        func total(_ widths: [Int]) -> Int { widths.reduce(-Self.gap) { $0 + $1 + Self.gap } }
        var least = zip(natural, columns).map { min($0, $1.narrowest ?? $0) }
        while least.count > 2, total(least) > limit { least.removeLast() }
        var widths = natural.prefix(least.count).map { min($0, limit) }
        while total(widths) > limit,
            let widest = widths.indices.filter({ widths[$0] > least[$0] }).max(by: {
                widths[$0] - least[$0] < widths[$1] - least[$1]
            })
        { widths[widest] -= 1 }
        return widths
    }
}
