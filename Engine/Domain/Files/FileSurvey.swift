/// What only a whole file shows: which columns it has, which decimal mark each column of numbers uses, and whether
/// each column of dates puts the day or the month first.
struct FileSurvey {
    let columns: ImportColumns
    private let decimalMarks: [String: Set<Character>]
    private let dateOrders: [String: Set<WrittenDate.Order>]

    init(_ file: any ImportFile, schema: Schema) throws(AppError) {
        let numbers = schema.fields.filter(\.kind.isNumber)
        var marks: [String: Set<Character>] = [:]
        let dates = schema.fields.filter { $0.kind == .date || $0.kind == .dateTime }
        var orders: [String: Set<WrittenDate.Order>] = [:]
        columns = try file.forEachRow { row in
            for field in dates {
                // Skip a date with a month name, because it does not show the order that the numeric dates use.
                guard let text = row.input[field.name], !text.prefix(6).contains(where: \.isLetter),
                    let order = WrittenDate(text)?.order
                else { continue }
                orders[field.name, default: []].insert(order)
            }
            for field in numbers {
                guard let number = row.input[field.name].flatMap(TypedNumber.init),
                    let mark = Self.decimalMark(shownBy: number, of: field)
                else { continue }
                marks[field.name, default: []].insert(mark)
            }
        }
        decimalMarks = marks
        dateOrders = orders
    }

    /// Nil unless some date in the column shows the order, and none shows the other order.
    func dateOrder(in field: String) -> WrittenDate.Order? {
        dateOrders[field].flatMap { $0.count == 1 ? $0.first : nil }
    }

    /// Rewrites an ambiguous number, such as `1,800`, in an unambiguous form. Returns nil unless all the other numbers
    /// in the column use the same decimal mark.
    func clarified(_ text: String, in field: String) -> String? {
        guard let marks = decimalMarks[field], marks.count == 1, let number = TypedNumber(text) else { return nil }
        // Append a fourth decimal digit, so that the point cannot be read as a thousands separator.
        let digits = text.contains(where: marks.contains) ? number.plain + "0" : number.asThousands
        return digits.map { (number.isNegative ? "-" : "") + $0 }
    }

    private static func decimalMark(shownBy number: TypedNumber, of field: FieldInfo) -> Character? {
        guard number.asThousands != nil, field.kind == .wholeNumber, number.wholeNumbers.count == 1 else {
            return number.decimalMark
        }
        return number.text.first { !$0.isNumber }.flatMap(TypedNumber.otherMark)
    }
}
