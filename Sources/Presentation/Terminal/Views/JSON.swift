/// One JSON value as a single line of text. The keys of an object stay in the sequence in which they were given.
///
/// `JSONEncoder` is not used, because it does not keep that sequence, and it does not escape every character that could
/// control a terminal.
public struct JSON: Equatable, Sendable, ExpressibleByDictionaryLiteral {
    package let text: String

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

    public init(_ number: Int?) { text = number.map(String.init) ?? "null" }
    package init(_ number: Double?) { text = number.map { String($0) } ?? "null" }
    public init(_ flag: Bool) { text = String(flag) }
    public init(_ values: [JSON]) { text = "[" + values.map(\.text).joined(separator: ",") + "]" }
    package init(members: [(String, JSON)]) {
        text = "{" + members.map { "\"\($0)\":\($1.text)" }.joined(separator: ",") + "}"
    }
    /// Creates an object. The keys are not escaped, so they must come from the program and never from input.
    public init(dictionaryLiteral members: (String, JSON)...) { self.init(members: members) }

    package init(part: String) { text = part }

    package static let null = JSON(String?.none)
}
