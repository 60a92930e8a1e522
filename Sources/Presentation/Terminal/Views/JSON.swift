/// One JSON value as text, on one line, with its keys in the order that they were written.
///
/// `JSONEncoder` keeps no order of keys, and leaves as they are the characters that could control a terminal.
public struct JSON: Equatable, Sendable, ExpressibleByDictionaryLiteral {
    package let text: String

    /// A string, or null.
    public init(_ string: String?) {
        guard let string else {
            text = "null"
            return
        }
        guard string.unicodeScalars.contains(where: { $0 == "\"" || $0 == "\\" || $0.isDangerous }) else {
            text = "\"\(string)\""
            return
        }
        var text = "\""
        for scalar in string.unicodeScalars {
            switch scalar {
            case "\"", "\\": text += "\\\(scalar)"
            case "\n": text += "\\n"
            case _ where scalar.isDangerous: text += "\\u" + String(0x10000 + scalar.value, radix: 16).dropFirst()
            default: text.unicodeScalars.append(scalar)
            }
        }
        self.text = text + "\""
    }

    /// A whole number, or null.
    public init(_ number: Int?) { text = number.map(String.init) ?? "null" }
    package init(_ number: Double?) { text = number.map { String($0) } ?? "null" }
    /// True or false.
    public init(_ flag: Bool) { text = String(flag) }
    /// A list.
    public init(_ values: [JSON]) { text = "[" + values.map(\.text).joined(separator: ",") + "]" }
    package init(members: [(String, JSON)]) {
        text = "{" + members.map { "\"\($0)\":\($1.text)" }.joined(separator: ",") + "}"
    }
    /// An object. Its keys are the program's own, and are not escaped.
    public init(dictionaryLiteral members: (String, JSON)...) { self.init(members: members) }

    package init(part: String) { text = part }

    package static let null = JSON(String?.none)
}
