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
                // A month's name says nothing about the dates that have none.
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

    /// An ambiguous number, such as `1,800`, written so that it no longer is. Nil unless all the other numbers in its
    /// column agree on their decimal mark.
    func clarified(_ text: String, in field: String) -> String? {
        guard let marks = decimalMarks[field], marks.count == 1, let number = TypedNumber(text) else { return nil }
        // A fourth decimal shows that the point sets off no thousands.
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
