import StrataCSQLite
package import StrataInfrastructure

/// The state of an exact sum. Decimals are added as whole millionths, so that 0.1 + 0.2 is exactly 0.3 and errors do
/// not build up. SQLite allocates this struct and fills it with zeros.
private struct Sum {

    /// The sum of the integers.
    var integer: Int64
    /// The sum of the decimals, in two parts. An `Int128` would need more alignment than SQLite gives.
    var wholes: Double, millionths: Int64
    /// The sum of the numbers that are neither integers nor decimals of up to six places.
    var rest: Double
    /// How many values there are, and how many of those are not integers.
    var count: Int64, fractionCount: Int64
    var hasOverflowed: Bool

    var value: Double {
        let all = Int128(integer) * 1_000_000 + Int128(wholes) * 1_000_000 + Int128(millionths)
        return Double(millionths: all) + rest
    }

    static func of(_ context: OpaquePointer?) -> UnsafeMutablePointer<Sum>? {
        sqlite3_aggregate_context(context, Int32(MemoryLayout<Sum>.size))?.assumingMemoryBound(to: Sum.self)
    }

    /// `sign` is -1 when a row leaves the frame of a window function, and otherwise 1.
    mutating func add(_ value: OpaquePointer?, sign: Int64) {
        let type = sqlite3_value_numeric_type(value)
        guard type != SQLITE_NULL else { return }
        count += sign
        if type == SQLITE_INTEGER, sqlite3_value_int64(value) != .min {
            let sum = integer.addingReportingOverflow(sign * sqlite3_value_int64(value))
            guard sum.overflow else {
                integer = sum.partialValue
                return
            }
            hasOverflowed = true
        }
        fractionCount += sign
        let number = Double(sign) * sqlite3_value_double(value)
        guard let decimal = number.asMillionths() else {
            rest += number
            return
        }
        wholes += Double(decimal / 1_000_000)
        millionths += decimal % 1_000_000
    }
}

extension Double {
    /// Returns the shortest decimal that differs from this number only by floating-point error, as a count of
    /// millionths. Returns nil if it needs more than six places, or if the number is too large for a `Double` to keep
    /// cents exact.
    package func asMillionths(orWithin slack: Double = 0) -> Int64? {
        guard abs(self) < 9e12 else { return nil }
        var unit: Int64 = 1_000_000
        while unit > 0 {
            let scale = Double(1_000_000 / unit)
            let scaled = (self * scale).rounded()
            if abs(scaled / scale - self) <= Swift.max(slack, 4 * ulp) { return Int64(scaled) * unit }
            unit /= 10
        }
        return nil
    }

    /// The nearest `Double` to a count of millionths. Trailing zeros are removed first, which keeps the division exact.
    package init(millionths: Int128) {
        var (digits, scale) = (millionths, 1_000_000.0)
        while scale > 1, digits % 10 == 0 { (digits, scale) = (digits / 10, scale / 10) }
        self = Double(digits) / scale
    }
}

extension Database {
    /// Replaces `sum`, `total` and `avg` on this connection with versions that add decimals exactly.
    package func defineExactSums() throws(StorageError) {
        typealias Result = @convention(c) (OpaquePointer?) -> Void
        let sum: Result = { context in
            guard let sum = Sum.of(context)?.pointee, sum.count > 0 else { return sqlite3_result_null(context) }
            if sum.fractionCount == 0, !sum.hasOverflowed {
                sqlite3_result_int64(context, sum.integer)
            } else {
                sqlite3_result_double(context, sum.value)
            }
        }
        let total: Result = { sqlite3_result_double($0, Sum.of($0)?.pointee.value ?? 0) }
        let average: Result = { context in
            guard let sum = Sum.of(context)?.pointee, sum.count > 0 else { return sqlite3_result_null(context) }
            sqlite3_result_double(context, sum.value / Double(sum.count))
        }
        for (name, result) in [("sum", sum), ("total", total), ("avg", average)] {
            try check(
                sqlite3_create_window_function(
                    handle, name, 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, nil,
                    { context, _, values in Sum.of(context)?.pointee.add(values?[0], sign: 1) }, result, result,
                    { context, _, values in Sum.of(context)?.pointee.add(values?[0], sign: -1) }, nil))
        }
    }
}
