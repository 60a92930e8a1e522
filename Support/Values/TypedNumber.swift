/// A number as people write it, such as `0,07`, `1.234,50` or `$1,234.50`. Prices, whole numbers and shares are all
/// read with this. Each then decides between the readings of a mark that could mean two things.
package struct TypedNumber {
    package let isNegative: Bool
    package let hasCurrency: Bool
    /// The number as it was typed, without its sign or currency.
    package let text: String
    /// In the plain form, such as `1234.50`. A lone mark is taken as the decimal mark here.
    package let plain: String
    /// The other reading, where that mark could also set off thousands, as in `1.234`.
    package private(set) var asThousands: String?
    /// The decimal mark that it shows, if it has only one reading.
    package private(set) var decimalMark: Character?

    package init?(_ typed: String) {
        let isDecoration = { (character: Character) in character.isCurrencySymbol || character.isWhitespace }
        // 50¢ is not 50.
        let symbols = typed.filter(\.isCurrencySymbol)
        guard symbols.count <= 1, !symbols.contains(where: { "¢￠₥₰".contains($0) }) else { return nil }
        var number = typed.drop(while: isDecoration)
        isNegative = number.first == "-" || number.first == "−"
        if isNegative { number = number.dropFirst().drop(while: isDecoration) }
        while number.last.map(isDecoration) == true { number.removeLast() }
        hasCurrency = !symbols.isEmpty
        text = String(number)

        let isDigit = { (character: Character) in character.isASCII && character.isNumber }
        let marks = number.filter { !isDigit($0) }
        let groups = number.split(omittingEmptySubsequences: false) { !isDigit($0) }
        guard number.contains(where: isDigit), let tail = groups.last else { return nil }
        let point = marks.last.flatMap { ".,".contains($0) && !marks.dropLast().contains($0) ? $0 : nil }
        let whole = point == nil ? groups : Array(groups.dropLast())
        let separators = Set(marks.dropLast(point == nil ? 0 : 1))
        let isGrouped = separators.count == 1 && separators.allSatisfy { ".,'’".contains($0) || $0.isWhitespace }
        guard separators.isEmpty || isGrouped && Self.areThousands(whole) else { return nil }
        plain = whole.joined() + (point == nil ? "" : "." + tail)
        if point != nil, marks.count == 1, Self.areThousands(groups) {
            asThousands = groups.joined()
        } else {
            decimalMark = point ?? separators.first.flatMap(Self.otherMark)
        }
    }

    package static func otherMark(than mark: Character) -> Character? { [".": ",", ",": "."][mark] }

    private static func areThousands(_ groups: [Substring]) -> Bool {
        (1...3).contains(groups[0].count) && groups[0].first != "0" && groups.dropFirst().allSatisfy { $0.count == 3 }
    }
}

extension TypedNumber {
    /// Each reading that is a whole number.
    package var wholeNumbers: [Int] {
        guard !hasCurrency else { return [] }
        let magnitudes = [plain, asThousands].compactMap { $0.flatMap { Self.scaled($0, decimals: 0) } }
        return magnitudes.map { isNegative ? -$0 : $0 }
    }

    /// A plain form as a count of its last decimal place. Nil if it has more decimals, other than zeros.
    package static func scaled(_ plain: String, decimals: Int) -> Int? {
        let whole = plain.prefix { $0 != "." }
        let fraction = plain.dropFirst(whole.count + 1) + String(repeating: "0", count: decimals)
        guard fraction.dropFirst(decimals).allSatisfy({ $0 == "0" }) else { return nil }
        return Int("0" + whole + fraction.prefix(decimals))
    }
}
