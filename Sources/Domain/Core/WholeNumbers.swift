extension Int {
    /// Reads a whole number as people type it: `1200`, `1,200` or `3.0`. `1.000` could be two of them.
    package init(typed text: String, in range: ClosedRange<Int>) throws(ValidationError) {
        let readings = (Int(text).map { [$0] } ?? TypedNumber(text)?.wholeNumbers ?? []).filter(range.contains)
        guard let number = readings.first else { throw .notAWholeNumber(in: range) }
        guard readings.count == 1 else { throw .ambiguousNumber(text) }
        self = number
    }
}
