import Foundation

/// JSON whose shape is known only at run time. Unlike a struct's optionals, it tells a null from an absent key.
public enum JSONValue: Encodable, Sendable {
    case string(String?)
    case integer(Int)
    case number(Double)
    case bool(Bool)
    case array([JSONValue])
    case object([String: JSONValue])

    public static let null = JSONValue.string(nil)

    public static func strings(_ strings: [String]) -> JSONValue { .array(strings.map(JSONValue.string)) }

    public func encode(to encoder: any Encoder) throws {
        switch self {
        case .string(let string): try string.encode(to: encoder)
        case .integer(let number): try number.encode(to: encoder)
        case .number(let number): try (number.isFinite ? number : nil).encode(to: encoder)
        case .bool(let value): try value.encode(to: encoder)
        case .array(let values): try values.encode(to: encoder)
        case .object(let members): try members.encode(to: encoder)
        }
    }

    /// On one line, with keys in order.
    public var text: String {
        // An export asks this of each of its values, and most need no escape.
        if case .string(let plain?) = self, !plain.utf8.contains(where: { $0 < 0x20 || $0 == 0x22 || $0 == 0x5C }) {
            return "\"\(plain)\""
        }
        let encoder = JSONEncoder()
        encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
        // Every case can be encoded.
        return String(decoding: (try? encoder.encode(self)) ?? Data(), as: UTF8.self)
    }
}
