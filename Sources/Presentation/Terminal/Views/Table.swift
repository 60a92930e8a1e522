/// Rows in columns that align by display width and fit the terminal.
public struct Table {
    /// A heading, and how its cells are laid out.
    public struct Column: Sendable {
        package let heading: String
        /// How narrow it may be made. Nil keeps it whole, as an id or a price must be.
        package let narrowest: Int?
        package let isRightAligned: Bool

        /// A column with a `narrowest` width is cut to fit the terminal. Any other stays whole.
        public init(heading: String, narrowest: Int? = nil, isRightAligned: Bool = false) {
            self.heading = heading
            self.narrowest = narrowest
            self.isRightAligned = isRightAligned
        }
    }

    private static let gap = 2
    private(set) var columns: [Column]
    private var rows: [[Text]]

    /// Each row has a cell for each column.
    public init(columns: [Column], rows: [[Text]] = []) {
        self.columns = columns
        self.rows = rows
    }

    /// Puts a column in front, with one cell for each row.
    package mutating func prepend(_ heading: String, _ cells: [Text]) {
        columns.insert(Column(heading: heading), at: 0)
        rows = zip(cells, rows).map { [$0] + $1 }
    }

    /// `@1`, `@2` and so on, by which a later command can point at a row.
    package mutating func prependRowNumbers() { prepend("", rows.indices.map { Text("@\($0 + 1)", .cyan) }) }

    package var heading: [Text] { columns.map { Text($0.heading, .dim) } }

    /// The heading and the rows, within `limit` columns if there is a limit.
    public func lines(width limit: Int?) -> [Text] {
        let all = [heading] + rows
        let widths = fit(columns.indices.map { index in all.lazy.map { $0[index].width }.max() ?? 0 }, into: limit)
        return all.map { line(of: $0, widths: widths, limit: limit) }
    }

    package func line(of row: [Text], widths: [Int], limit: Int?) -> Text {
        var line = Text("")
        var owed = 0
        for (index, width) in widths.enumerated() {
            let cell = limit == nil ? row[index] : row[index].truncated(to: width)
            let used = cell.width
            let spare = max(0, width - used)
            let before = columns[index].isRightAligned ? spare : 0
            // Spaces are written only when something follows them.
            if used > 0 {
                line = line + .spaces(owed + before) + cell
                owed = -before
            }
            owed += spare + Self.gap
        }
        return line.truncated(to: limit)
    }

    /// Drops columns from the right until the rest can fit, then narrows the widest until they do.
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
