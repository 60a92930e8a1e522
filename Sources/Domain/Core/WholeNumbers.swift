extension TypedNumber {
    /// Each reading that is a whole number.
    package var wholeNumbers: [Int] {
        guard !hasCurrency else { return [] }
        return [plain, asThousands].compactMap { $0.flatMap { Self.scaled($0, decimals: 0) } }.map {
            isNegative ? -$0 : $0
        }
    }

    /// A plain form as a count of its last decimal place. Nil if it has more decimals, other than zeros.
    package static func scaled(_ plain: String, decimals: Int) -> Int? {
        let whole = plain.prefix { $0 != "." }
        let fraction = plain.dropFirst(whole.count + 1) + String(repeating: "0", count: decimals)
        guard fraction.dropFirst(decimals).allSatisfy({ $0 == "0" }) else { return nil }
        return Int("0" + whole + fraction.prefix(decimals))
    }

}

extension Int {
    /// Reads a whole number as people type it: `1200`, `1,200` or `3.0`. `1.000` could be two of them.
    package init(typed text: String, in range: ClosedRange<Int>) throws(ValidationError) {
        let readings = (Int(text).map { [$0] } ?? TypedNumber(text)?.wholeNumbers ?? []).filter(range.contains)
        guard let number = readings.first else { throw .notAWholeNumber(in: range) }
        guard readings.count == 1 else { throw .ambiguousNumber(text) }
        self = number
    }
}
