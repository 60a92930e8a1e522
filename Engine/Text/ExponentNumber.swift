import StrataValues

/// A number with an exponent, such as `3.125e+01`. Statistics programs and spreadsheets save some numbers this way.
package struct ExponentNumber {
    /// Spreadsheets write a whole number with more digits than this in a shortened form, such as `1.23457E+11`.
    private static let mostDigitsWrittenInFull = 11

    /// The same number with no exponent. Nil if the file has lost some of its digits.
    package let plain: String?

    package init?(_ text: String) {
        let parts = text.trimmed.lowercased().split(separator: "e", omittingEmptySubsequences: false)
        guard parts.count == 2, let exponent = Int(parts[1]), (-30...30).contains(exponent),
            let mantissa = TypedNumber(String(parts[0]))
        else { return nil }
        let digits = mantissa.plain.filter(\.isNumber)
        let point = mantissa.plain.prefix(while: \.isNumber).count + exponent
        guard point <= max(digits.count, Self.mostDigitsWrittenInFull) else {
            plain = nil
            return
        }
        let padded =
            String(repeating: "0", count: max(1 - point, 0)) + digits
            + String(repeating: "0", count: max(point - digits.count, 0))
        var fraction = padded.dropFirst(max(point, 1))
        while fraction.last == "0" { fraction.removeLast() }
        // Add a fourth decimal digit, so that the point cannot be read as a thousands separator.
        if fraction.count == 3 { fraction += "0" }
        plain =
            (mantissa.isNegative ? "-" : "") + padded.prefix(max(point, 1)) + (fraction.isEmpty ? "" : "." + fraction)
    }
}
