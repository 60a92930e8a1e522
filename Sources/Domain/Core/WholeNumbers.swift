extension Int {
    /// Parses a whole number as people type it: `1200`, `1,200` or `3.0`. A text such as `1.000` could mean 1 or 1000,
    /// so it throws `ambiguousNumber` if both numbers are in `range`.
    package init(typed text: String, in range: ClosedRange<Int>) throws(ValidationError) {
        let candidates = (Int(text).map { [$0] } ?? TypedNumber(text)?.wholeNumbers ?? []).filter(range.contains)
        guard let number = candidates.first else { throw .notAWholeNumber(in: range) }
        guard candidates.count == 1 else { throw .ambiguousNumber(text) }
        self = number
    }
}
