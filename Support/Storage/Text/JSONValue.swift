import Foundation

/// JSON whose shape is known only at run time. Unlike a struct's optionals, it tells a null from an absent key.
public enum JSONValue: Sendable {
    case string(String?)
    case integer(Int)
    case number(Double)
    case bool(Bool)
    case array([JSONValue])
    case object([String: JSONValue])
    /// An object whose keys keep their order.
    case members([(key: String, value: JSONValue)])
    /// JSON text that has been written already.
    case encoded(String)

    /// JSON's null, which is held as a string that is nil.
    public static let null = JSONValue.string(nil)

    /// An array of these strings.
    public static func strings(_ strings: [String]) -> JSONValue { .array(strings.map(JSONValue.string)) }

    /// On one line, with keys in order. `JSONEncoder` escapes the strings, but is too slow for whole records, where
    /// it takes a seventh of an import's processor time.
    public var text: String {
        var bytes: [UInt8] = []
        bytes.reserveCapacity(256)
        write(to: &bytes)
        return String(decoding: bytes, as: UTF8.self)
    }

    /// Appends `text` as UTF-8. A number that is not finite is written as null.
    public func write(to bytes: inout [UInt8]) {
        switch self {
        case .string(let string?): Self.quote(string, to: &bytes)
        case .string(nil): bytes.append(text: "null")
        case .integer(let number): bytes.append(text: String(number))
        case .number(let number): bytes.append(text: number.isFinite ? String(number) : "null")
        case .bool(let value): bytes.append(text: String(value))
        case .encoded(let text): bytes.append(text: text)
        case .array(let values):
            bytes.append(UInt8(ascii: "["))
            for index in values.indices {
                if index > 0 { bytes.append(UInt8(ascii: ",")) }
                values[index].write(to: &bytes)
            }
            bytes.append(UInt8(ascii: "]"))
        case .object(let members): Self.write(members.sorted { $0.key < $1.key }, to: &bytes)
        case .members(let members): Self.write(members, to: &bytes)
        }
    }

    private static func write(_ members: [(key: String, value: JSONValue)], to bytes: inout [UInt8]) {
        bytes.append(UInt8(ascii: "{"))
        for index in members.indices {
            if index > 0 { bytes.append(UInt8(ascii: ",")) }
            quote(members[index].key, to: &bytes)
            bytes.append(UInt8(ascii: ":"))
            members[index].value.write(to: &bytes)
        }
        bytes.append(UInt8(ascii: "}"))
    }

    private static func quote(_ string: String, to bytes: inout [UInt8]) {
        var string = string
        if string.withUTF8({ $0.contains { $0 < 0x20 || $0 == 0x22 || $0 == 0x5C } }) {
            let encoder = JSONEncoder()
            encoder.outputFormatting = .withoutEscapingSlashes
            // Every string can be encoded.
            bytes += (try? encoder.encode(string)) ?? Data()
        } else {
            bytes.append(UInt8(ascii: "\""))
            bytes.append(text: string)
            bytes.append(UInt8(ascii: "\""))
        }
    }
}

extension JSONValue: Decodable {
    /// A number is read as `Decimal` and becomes `encoded`, so that `Double` never rounds it.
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

extension [UInt8] {
    /// Copies the bytes in one piece, which `+= text.utf8` does not.
    package mutating func append(text: String) {
        var text = text
        text.withUTF8 { append(contentsOf: $0) }
    }
}
