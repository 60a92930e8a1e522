import EngineDomain
import StrataDomain

/// A record as lines of `field: value`. A value continues on the indented lines below it.
struct RecordText {
    let text: String
    let schema: Schema

    init(text: String, schema: Schema) {
        self.text = text
        self.schema = schema
    }

    init(_ record: AnyRecord) {
        let fields =
            record.schema.editableFields.filter { !$0.isLongText } + record.schema.editableFields.filter(\.isLongText)
        let lines = fields.map {
            "\($0.name): " + Self.lines(of: record.fields.shownText(of: $0)).joined(separator: "\n  ")
        }
        let help = "# Save and leave to apply. Indent a value's further lines by two spaces.\n"
        self.init(text: help + lines.joined(separator: "\n") + "\n", schema: record.schema)
    }

    /// Parses the text. A field that has no line is not changed.
    func input() throws(AppError) -> RecordInput {
        var values: [String: [Substring]] = [:]
        var current: String?
        for line in Self.lines(of: String(text.trimmingPrefix("\u{FEFF}"))) where !line.hasPrefix("#") {
            // Work on Unicode scalars, because a space and a combining accent after it would form one `Character`.
            let scalars = line.unicodeScalars
            if scalars.first?.properties.isWhitespace != false, let current {
                values[current]?.append(Substring(scalars.dropFirst(scalars.starts(with: "  ".unicodeScalars) ? 2 : 1)))
            } else if !line.trimmed.isEmpty {
                let name = Substring(scalars.prefix { $0 != ":" })
                guard name != line, let field = schema.field(name.trimmed.lowercased()), !field.isReadOnly else {
                    throw .invalid(String(name.prefix(30)), .notOneOf(schema.editableFields.map(\.name)))
                }
                guard values[field.name] == nil else { throw .invalid(field.name, .breaksRule("It is given twice.")) }
                let value = scalars.drop { $0 != ":" }.dropFirst()
                values[field.name] = [Substring(value.dropFirst(value.first == " " ? 1 : 0))]
                current = field.name
            }
        }
        return values.mapValues { $0.reversed().drop { $0.trimmed.isEmpty }.reversed().joined(separator: "\n") }
    }

    private static func lines(of text: String) -> [Substring] {
        text.split(omittingEmptySubsequences: false) { $0 == "\n" || $0 == "\r\n" }
    }
}
