import Domain
import Foundation
import Infrastructure

/// A price from a decimal string or a JSON number. A number is read as `Decimal`, which is exact where `Double` is not.
struct WirePrice: Decodable {
    let value: Price

    init(from decoder: any Decoder) throws {
        let container = try decoder.singleValueContainer()
        let text = try (try? container.decode(String.self)) ?? container.decode(Decimal.self).description
        guard let price = try? Price(decimal: text) else { throw decoder.refusal }
        value = price
    }
}

/// An RFC 3339 date.
struct WireDate: Decodable {
    let value: Timestamp

    init(from decoder: any Decoder) throws {
        guard let moment = Timestamp(rfc3339: try String(from: decoder)) else { throw decoder.refusal }
        value = moment
    }
}

/// An id that is a string or a whole number.
struct WireID: Decodable {
    let value: String

    init(from decoder: any Decoder) throws {
        let container = try decoder.singleValueContainer()
        value = try (try? container.decode(String.self)) ?? String(container.decode(Int.self))
    }
}

/// The rows of a list. One that cannot be read is noted, and does not lose the others.
struct WireRows<Row: Decodable>: Decodable {
    private(set) var readable: [Row] = []
    private(set) var unreadable: [UnreadableRow] = []

    private enum Slot: Decodable {
        case row(Row)
        case fault(any Error, id: String?)

        init(from decoder: any Decoder) {
            do { self = .row(try Row(from: decoder)) } catch {
                let id = try? decoder.container(keyedBy: AnyKey.self).decode(
                    WireID.self, forKey: AnyKey(stringValue: "id"))
                self = .fault(error, id: id?.value)
            }
        }
    }

    init(from decoder: any Decoder) throws {
        var rows = try decoder.unkeyedContainer()
        while !rows.isAtEnd {
            switch try rows.decode(Slot.self) {
            case .row(let row): readable.append(row)
            case .fault(let error, let id):
                // More than a whole page of them is not a list with a few bad rows.
                guard unreadable.count < Limits.pageSize else { throw error }
                unreadable.append(UnreadableRow(id: id, field: error.fieldPath ?? "row"))
            }
        }
    }
}

/// A key of an object whose keys are not known beforehand.
struct AnyKey: CodingKey {
    let stringValue: String
    var intValue: Int? { nil }

    init(stringValue: String) { self.stringValue = stringValue }
    init?(intValue: Int) { nil }
}

extension Decoder {
    /// The error for a value of the right type that still cannot be used.
    var refusal: DecodingError { .dataCorrupted(.init(codingPath: codingPath, debugDescription: "unusable value")) }
}
