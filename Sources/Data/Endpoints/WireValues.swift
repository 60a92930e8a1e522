import Foundation
public import StrataDomain
import StrataInfrastructure

/// Decodes a date from an RFC 3339 string, in any time zone.
public struct WireDate: Decodable {
    public let value: Timestamp

    /// Throws `dataCorrupted` if the string is not a valid RFC 3339 date.
    public init(from decoder: any Decoder) throws {
        guard let moment = Timestamp(rfc3339: try String(from: decoder)) else { throw decoder.unusableValue }
        value = moment
    }
}

/// Decodes an id from a JSON string or a whole number. A number is converted to text.
public struct WireID: Decodable {
    public let value: String

    public init(from decoder: any Decoder) throws {
        let container = try decoder.singleValueContainer()
        value = try (try? container.decode(String.self)) ?? String(container.decode(Int.self))
    }
}

/// Decodes a price from a JSON string or number. A number is decoded as `Decimal`, because `Double` is not exact.
package struct WirePrice: Decodable {
    package let value: Price

    package init(from decoder: any Decoder) throws {
        let container = try decoder.singleValueContainer()
        let text = try (try? container.decode(String.self)) ?? container.decode(Decimal.self).description
        guard let price = try? Price(decimal: text) else { throw decoder.unusableValue }
        value = price
    }
}
