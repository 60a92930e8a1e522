/// A user's query, split into tokens.
///
/// A function's result does not inherit a column's collation, so `max(updated_at) < datetime('now')` would compare two
/// time formats as plain text. A function's result does inherit an explicit `COLLATE`, so this type adds one to each
/// time in the query.
struct QueryText {
    private static let timeFunctions: Set = ["date", "datetime", "strftime"]
    /// These functions return one of their arguments without its type affinity, so a number would compare as less than
    /// every time.
    private static let choosingFunctions: Set = ["min", "max", "coalesce", "ifnull"]
    private static let collation = " COLLATE instant"
    /// Each token, with the spaces and comments before it. `word` is in lower case, and has no quotes unless it is a
    /// string literal.
    private var tokens: [(space: Substring, text: Substring, word: String)] = []

    init(_ sql: String) {
        var rest = sql[...]
        while case let space = Self.takeSpace(from: &rest), !rest.isEmpty {
            let text = Self.takeToken(from: &rest)
            let isQuotedName = text.utf8.first.map(#""`["#.utf8.contains) == true
            tokens.append((space, text, (isQuotedName ? text.dropFirst().dropLast() : text).lowercased()))
        }
    }

    /// The first date that has no quotes, such as `2030-01-01`, which SQL would evaluate as a subtraction.
    var dateWithoutQuotes: String? {
        tokens.indices.lazy.map { tokens[$0...].prefix(5) }.first { parts in
            let shapes = parts.map { $0.text.allSatisfy(\.isNumber) ? String($0.text.count) : String($0.text) }
            return parts.dropFirst().allSatisfy(\.space.isEmpty)
                && ["4-2-2", "4-1-2", "4-2-1", "4-1-1"].contains(shapes.joined())
        }?.map(\.text).joined()
    }

    /// Whether the query has a `USING` or `NATURAL` join. SQLite does not report the columns of such a join to the
    /// authorizer.
    var hasImplicitJoin: Bool { tokens.contains { $0.word == "using" || $0.word == "natural" } }

    /// Returns the query with `COLLATE instant` added to its times: time literals, results of time functions, and the
    /// given columns.
    func comparingInstants(columns: Set<String>) -> String {
        var output: [String] = []
        var calls: [(function: String, start: Int, hasTime: Bool)] = []
        for (index, token) in tokens.enumerated() {
            let previous = index > 0 ? tokens[index - 1].word : ""
            let next = tokens.dropFirst(index + 1).first?.word ?? ""
            var text = String(token.text)
            if text == "(" { calls.append((previous, index - 1, false)) }
            if text == ")", let call = calls.popLast() {
                let givesTime = Self.timeFunctions.contains(call.function)
                let choosesTime = call.hasTime && Self.choosingFunctions.contains(call.function)
                // With the cast, a number that is compared with this time is converted to text, which the collation
                // then rejects.
                if givesTime || choosesTime, next != "over", next != "filter" {
                    output[call.start] = " CAST(" + output[call.start]
                    text += " AS TEXT)" + (givesTime ? Self.collation : "")
                }
            } else if previous != "as", next != "(", next != ".",
                columns.contains(token.word) || Self.isTime(token.text)
            {
                text += Self.collation + " "
                let start = previous == "." && index > 2 ? tokens[index - 3].word : previous
                let isWholeArgument = ["(", ",", "distinct"].contains(start) && [")", ","].contains(next)
                if isWholeArgument, !calls.isEmpty { calls[calls.count - 1].hasTime = true }
            }
            output.append(token.space + text)
        }
        return output.joined()
    }

    /// Whether the token is a string literal with a date followed by a time of day.
    private static func isTime(_ token: Substring) -> Bool {
        let shape = String(token.prefix(13).map { $0.isNumber ? "9" : $0 })
        return shape == "'9999-99-99T9" || shape == "'9999-99-99 9"
    }

    private static func takeSpace(from rest: inout Substring) -> Substring {
        let start = rest
        while true {
            rest = Substring(rest.utf8.drop { $0 <= 0x20 })
            guard
                let (opening, ending) = [("--", "\n"), ("/*", "*/")].first(where: { rest.utf8.starts(with: $0.0.utf8) })
            else {
                return Substring(start.utf8[..<rest.startIndex])
            }
            let comment = rest.utf8.dropFirst(opening.count)
            rest = Substring(comment[(comment.firstRange(of: ending.utf8)?.upperBound ?? comment.endIndex)...])
        }
    }

    private static func takeToken(from rest: inout Substring) -> Substring {
        let bytes = rest.utf8
        let isInWord = { (byte: UInt8) in
            byte >= 0x80 || byte == 0x5F || (byte | 0x20) &- 0x61 < 26 || byte &- 0x30 < 10
        }
        var after = bytes.dropFirst()
        if let first = bytes.first, isInWord(first) {
            after = bytes.drop(while: isInWord)
        } else if let opening = bytes.first, #"'"`["#.utf8.contains(opening) {
            let closing = opening == UInt8(ascii: "[") ? UInt8(ascii: "]") : opening
            // A doubled quote is an escaped quote, and does not end the token.
            after = after.drop { $0 != closing }.dropFirst()
            while after.first == closing { after = after.dropFirst().drop { $0 != closing }.dropFirst() }
        }
        rest = Substring(after)
        return Substring(bytes[..<after.startIndex])
    }
}
