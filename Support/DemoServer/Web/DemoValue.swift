package import Foundation
import StrataInfrastructure

/// The value of one field in a request or a record.
package enum DemoValue: Decodable, Equatable, Sendable {
    case null, other
    case text(String)
    case number(Decimal)
    case texts([String])
    case bool(Bool)

    var text: String? { if case .text(let text) = self { text } else { nil } }
    var integer: Int? { if case .number(let number) = self { Int(number.description) } else { nil } }

    var json: JSONValue {
        switch self {
        case .text(let text): .string(text)
        case .number: integer.map(JSONValue.integer) ?? .null
        case .texts(let texts): .strings(texts)
        case .bool(let value): .bool(value)
        case .null, .other: .null
        }
    }

    package init(from decoder: any Decoder) throws {
        let value = try decoder.singleValueContainer()
        self =
            value.decodeNil()
            ? .null
            : (try? .text(value.decode(String.self))) ?? (try? .texts(value.decode([String].self)))
                ?? (try? .number(value.decode(Decimal.self))) ?? (try? .bool(value.decode(Bool.self))) ?? .other
    }
}
