/// What only a whole file shows: which columns it has, and which decimal mark each column of prices uses.
struct FileSurvey {
    let columns: ImportColumns
    private let decimalMarks: [String: Set<Character>]

    init(_ file: any ImportFile, schema: Schema) throws(AppError) {
        let prices = schema.fields.filter { $0.kind == .price }.map(\.name)
        var marks: [String: Set<Character>] = [:]
        columns = try file.forEachRow { row in
            for name in prices {
                if let mark = row.input[name].flatMap(Self.decimalMark) { marks[name, default: []].insert(mark) }
            }
        }
        decimalMarks = marks
    }

    /// Whether the mark in an ambiguous price, such as `1,800`, sets off thousands: all others use the other mark.
    func marksThousands(_ price: String, in field: String) -> Bool {
        let marks = decimalMarks[field] ?? []
        return marks.count == 1 && !price.contains(where: marks.contains)
    }

    private static func decimalMark(shownBy text: String) -> Character? {
        guard (try? Price(typed: text)) != nil else { return nil }
        let marks = text.filter { $0 == "." || $0 == "," }
        guard let last = marks.last else { return nil }
        // A mark that stands twice sets off thousands, so the decimal mark is the other one.
        guard marks.dropLast().contains(last) else { return last }
        return last == "." ? "," : "."
    }
}
