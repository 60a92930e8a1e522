import Foundation

/// An exact amount of money from 0 to 999,999,999.99, without a currency.
public struct Price: Hashable, Comparable, Codable, Sendable, CustomStringConvertible {
    public static let zero = Price(checked: 0)
    /// The amount in cents: 1999 for 19.99.
    public let cents: Int

    /// Returns nil if `cents` is below 0 or above 99,999,999,999.
    public init?(cents: Int) {
        guard (0...99_999_999_999).contains(cents) else { return nil }
        self.cents = cents
    }

    private init(checked cents: Int) { self.cents = cents }

    /// Throws if the decoded amount is out of range.
    public init(from decoder: any Decoder) throws {
        guard let price = Price(cents: try Int(from: decoder)) else { throw ValidationError.priceOutOfRange }
        self = price
    }

    public func encode(to encoder: any Encoder) throws { try cents.encode(to: encoder) }

    /// Parses a plain decimal number, such as `19.9`. If `rounds` is true, extra decimals are rounded half up.
    /// Otherwise, only zeros may follow the second decimal.
    public init(decimal text: String, rounds: Bool = false) throws(ValidationError) {
        let bytes = text.utf8
        let point = bytes.firstIndex(of: UInt8(ascii: ".")) ?? bytes.endIndex
        let whole = bytes[..<point]
        let fraction = bytes[point...].dropFirst()
        guard !(whole.isEmpty && fraction.isEmpty), whole.allSatisfy(\.isDigit), fraction.allSatisfy(\.isDigit)
        else { throw .notAPrice }
        guard rounds || fraction.dropFirst(2).allSatisfy({ $0 == UInt8(ascii: "0") }) else { throw .tooManyDecimals }
        guard whole.drop(while: { $0 == UInt8(ascii: "0") }).count <= 9 else { throw .priceOutOfRange }
        let roundUp = fraction.dropFirst(2).prefix(1).digitValue >= 5 ? 1 : 0
        let cents = whole.digitValue * 100 + fraction.prefix(2).digitValue * (fraction.count == 1 ? 10 : 1) + roundUp
        guard let price = Price(cents: cents) else { throw .priceOutOfRange }
        self = price
    }

    /// Parses a price as people type it: `0,07`, `1.234,50`, `$1,234.50` or `1 234,50 €`.
    public init(typed text: String, rounds: Bool = false) throws(ValidationError) {
        // Use the plain parser only for up to two decimals. In `1.234`, the point could be a thousands separator.
        if text.utf8.drop(while: \.isDigit).count <= 3, let plain = try? Price(decimal: text) {
            self = plain
            return
        }
        guard let number = TypedNumber(text) else { throw text.trimmed.isEmpty ? .required : .notAPrice }
        guard !number.isNegative else { throw .priceOutOfRange }
        guard number.asThousands == nil else { throw .ambiguousNumber(number.text) }
        try self.init(decimal: number.plain, rounds: rounds)
    }

    public static func < (left: Price, right: Price) -> Bool { left.cents < right.cents }

    /// The price with a decimal point and two decimals, and without grouping or a currency: `1234.50`.
    public var description: String { String(cents / 100) + (cents % 100 < 10 ? ".0" : ".") + String(cents % 100) }
}
