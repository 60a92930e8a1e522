import StrataValues

/// Parses and formats a decimal that is stored as a count of millionths. In that form, comparisons are exact, and a
/// field can change its number of decimal places.
package enum FixedPoint {
    /// Why a typed text is not a usable number.
    package enum Problem: Error {
        case notANumber
        /// The comma in this text could separate either thousands or decimals.
        case ambiguousComma(String)
    }

    package static let mostPlaces = 6
    /// Fifteen digits in total. Even a server that stores floating-point numbers returns that many digits exactly.
    private static let largest = 999_999_999_999_999

    package static func unit(ofPlaces places: Int) -> Int { (places..<mostPlaces).reduce(1) { unit, _ in unit * 10 } }

    /// Formats millionths with `places` decimal places, or with more if the value needs them.
    package static func text(of number: Int, places: Int) -> String {
        var fraction = String(1_000_000 + number.magnitude % 1_000_000).dropFirst()
        while fraction.count > places, fraction.last == "0" { fraction.removeLast() }
        return (number < 0 ? "-" : "") + String(number.magnitude / 1_000_000) + (fraction.isEmpty ? "" : "." + fraction)
    }

    /// Parses the plain form, such as `-3.5`, into millionths.
    package static func number(plain text: String) -> Int? {
        let digits = text.trimmingPrefix("-")
        guard digits.contains(where: \.isNumber), digits.allSatisfy({ $0 == "." || $0.isNumber }),
            let number = TypedNumber.scaled(String(digits), decimals: mostPlaces), number <= largest
        else { return nil }
        return text.hasPrefix("-") ? -number : number
    }

    /// Parses a user's input into millionths. A single point is read as the decimal mark.
    package static func number(typed text: String, places: Int) throws(Problem) -> Int {
        let typed = try unambiguous(text)
        guard let number = number(plain: typed.plain), number.isMultiple(of: unit(ofPlaces: places)) else {
            throw .notANumber
        }
        return typed.isNegative ? -number : number
    }

    /// Reads the number before a percent sign, as millionths of a percent. It must not be negative.
    package static func percentage(typed text: String) throws(Problem) -> Int {
        guard TypedNumber(text)?.isNegative == false else { throw .notANumber }
        let typed = try unambiguous(text)
        guard let number = TypedNumber.scaled(typed.plain, decimals: mostPlaces), number < 1 << 60
        else { throw .notANumber }
        return number
    }

    private static func unambiguous(_ text: String) throws(Problem) -> TypedNumber {
        guard let typed = TypedNumber(text), !typed.hasCurrency else { throw .notANumber }
        guard typed.asThousands == nil || typed.text.contains(".") else { throw .ambiguousComma(typed.text) }
        return typed
    }
}
