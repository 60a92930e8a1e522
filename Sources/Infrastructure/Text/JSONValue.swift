/// JSON to send or store. Unlike `Encodable`, it tells a null from an absent key, and writing it cannot fail.
public enum JSONValue: Sendable {
    case string(String?)
    case integer(Int)
    case bool(Bool)
    case array([JSONValue])
    case object([String: JSONValue])
    /// Text that is JSON already.
    case verbatim(String)

    public static func strings(_ strings: [String]) -> JSONValue { .array(strings.map(JSONValue.string)) }

    /// On one line, with keys in order.
    public var text: String {
        switch self {
        case .string(let string): string.map(Self.quoted) ?? "null"
        case .integer(let number): String(number)
        case .bool(let value): String(value)
        case .verbatim(let text): text
        case .array(let values): "[" + values.map(\.text).joined(separator: ",") + "]"
        case .object(let members):
            "{" + members.sorted { $0.key < $1.key }.map { "\(Self.quoted($0)):\($1.text)" }.joined(separator: ",")
                + "}"
        }
    }

    private static func quoted(_ string: String) -> String {
        // 0xC2 begins the C1 controls, which are escaped too, since an export may be written to a terminal.
        guard string.utf8.contains(where: { $0 < 0x20 || $0 == 0x22 || $0 == 0x5C || $0 == 0xC2 }) else {
            return "\"\(string)\""
        }
        var text = "\""
        for scalar in string.unicodeScalars {
            switch scalar {
            case "\"", "\\": text += "\\\(scalar)"
            case "\n": text += "\\n"
            case "\0"..."\u{1F}", "\u{80}"..."\u{9F}": text += "\\u00" + [UInt8(scalar.value)].hex
            default: text.unicodeScalars.append(scalar)
            }
        }
        return text + "\""
    }
}
