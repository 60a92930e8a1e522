import Foundation

/// An exact amount from 0 to 999,999,999.99.
public struct Price: Hashable, Comparable, Codable, Sendable, CustomStringConvertible {
    /// The lowest price, and an item's default.
    public static let zero = Price(checked: 0)
    /// The whole amount in hundredths: 1999 for 19.99.
    public let cents: Int

    /// Nil below 0 or above 99,999,999,999.
    public init?(cents: Int) {
        guard (0...99_999_999_999).contains(cents) else { return nil }
        self.cents = cents
    }

    private init(checked cents: Int) { self.cents = cents }

    /// Refuses an amount that is out of range.
    public init(from decoder: any Decoder) throws {
        guard let price = Price(cents: try Int(from: decoder)) else { throw ValidationError.priceOutOfRange }
        self = price
    }

    public func encode(to encoder: any Encoder) throws { try cents.encode(to: encoder) }

    /// Reads the plain form that programs write, such as `19.9`. Zeros may follow the second decimal and, if it
    /// `rounds`, which is half up, any digits.
    public init(decimal text: String, rounds: Bool = false) throws(ValidationError) {
        let bytes = text.utf8
        let point = bytes.firstIndex(of: UInt8(ascii: ".")) ?? bytes.endIndex
        let whole = bytes[..<point]
        let fraction = bytes[point...].dropFirst()
        guard !(whole.isEmpty && fraction.isEmpty), whole.allSatisfy(\.isDigit), fraction.allSatisfy(\.isDigit)
        else { throw .notAPrice }
        guard rounds || fraction.dropFirst(2).allSatisfy({ $0 == UInt8(ascii: "0") }) else { throw .tooManyDecimals }
        guard whole.drop(while: { $0 == UInt8(ascii: "0") }).count <= 9 else { throw .priceOutOfRange }
        let half = fraction.dropFirst(2).prefix(1).digitValue >= 5 ? 1 : 0
        let cents = whole.digitValue * 100 + fraction.prefix(2).digitValue * (fraction.count == 1 ? 10 : 1) + half
        guard let price = Price(cents: cents) else { throw .priceOutOfRange }
        self = price
    }

    /// Reads a price as people type it: `0,07`, `1.234,50`, `$1,234.50` or `1 234,50 €`.
    public init(typed text: String, rounds: Bool = false) throws(ValidationError) {
        // With a third decimal, the point might mark thousands.
        if text.utf8.drop(while: \.isDigit).count <= 3, let plain = try? Price(decimal: text) {
            self = plain
            return
        }
        guard let number = TypedNumber(text) else { throw text.trimmed.isEmpty ? .required : .notAPrice }
        guard !number.isNegative else { throw .priceOutOfRange }
        guard number.asThousands == nil else { throw .ambiguousNumber(number.text) }
        try self.init(decimal: number.plain, rounds: rounds)
    }

    /// The cheaper is the lesser.
    public static func < (left: Price, right: Price) -> Bool { left.cents < right.cents }

    /// With a point and two decimals, and no grouping or currency: `1234.50`.
    public var description: String { String(cents / 100) + (cents % 100 < 10 ? ".0" : ".") + String(cents % 100) }
}
