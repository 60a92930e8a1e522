import Foundation
public import StrataDomain
import StrataInfrastructure

/// An RFC 3339 date.
public struct WireDate: Decodable {
    /// The moment, whatever zone it was written in.
    public let value: Timestamp

    /// Throws `dataCorrupted` for a string that is no such date.
    public init(from decoder: any Decoder) throws {
        guard let moment = Timestamp(rfc3339: try String(from: decoder)) else { throw decoder.unusableValue }
        value = moment
    }
}

/// An id that is a string or a whole number.
public struct WireID: Decodable {
    /// The id as text, also where it came as a number.
    public let value: String

    /// Tries a string first, then a whole number.
    public init(from decoder: any Decoder) throws {
        let container = try decoder.singleValueContainer()
        value = try (try? container.decode(String.self)) ?? String(container.decode(Int.self))
    }
}

/// A price that is a string or a number. A number is read as `Decimal`, which is exact where `Double` is not.
package struct WirePrice: Decodable {
    package let value: Price

    package init(from decoder: any Decoder) throws {
        let container = try decoder.singleValueContainer()
        let text = try (try? container.decode(String.self)) ?? container.decode(Decimal.self).description
        guard let price = try? Price(decimal: text) else { throw decoder.unusableValue }
        value = price
    }
}
