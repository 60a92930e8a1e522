import Foundation

/// JSON whose shape is known only at run time. Unlike a struct's optionals, it tells a null from an absent key.
public enum JSONValue: Sendable {
    case string(String?)
    case integer(Int)
    case number(Double)
    case bool(Bool)
    case array([JSONValue])
    case object([String: JSONValue])
    /// JSON text that has been written already.
    case encoded(String)

    public static let null = JSONValue.string(nil)

    public static func strings(_ strings: [String]) -> JSONValue { .array(strings.map(JSONValue.string)) }

    /// On one line, with keys in order. `JSONEncoder` escapes the strings, but is too slow for whole records, where
    /// it takes a seventh of an import's processor time.
    public var text: String {
        switch self {
        case .string(let string): string.map(Self.quoted) ?? "null"
        case .integer(let number): String(number)
        case .number(let number): number.isFinite ? String(number) : "null"
        case .bool(let value): String(value)
        case .encoded(let text): text
        case .array(let values): "[" + values.map(\.text).joined(separator: ",") + "]"
        case .object(let members):
            "{" + members.sorted { $0.key < $1.key }.map { Self.quoted($0) + ":" + $1.text }.joined(separator: ",")
                + "}"
        }
    }

    private static func quoted(_ string: String) -> String {
        guard string.utf8.contains(where: { $0 < 0x20 || $0 == 0x22 || $0 == 0x5C }) else { return "\"\(string)\"" }
        let encoder = JSONEncoder()
        encoder.outputFormatting = .withoutEscapingSlashes
        // Every string can be encoded.
        return String(decoding: (try? encoder.encode(string)) ?? Data(), as: UTF8.self)
    }
}

extension JSONValue: Decodable {
    public init(from decoder: any Decoder) throws {
        let value = try decoder.singleValueContainer()
        if value.decodeNil() {
            self = .null
        } else if let string = try? value.decode(String.self) {
            self = .string(string)
        } else if let number = try? value.decode(Decimal.self) {
            self = .encoded(number.description)
        } else if let members = try? value.decode([String: JSONValue].self) {
            self = .object(members)
        } else if let flag = try? value.decode(Bool.self) {
            self = .bool(flag)
        } else {
            self = .array(try value.decode([JSONValue].self))
        }
    }
}
