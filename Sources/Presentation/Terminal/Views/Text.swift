/// One line of styled text for the terminal.
///
/// All text output goes through this type, and its initializer replaces control characters. Text from a server or a
/// file can therefore never send escape sequences to the terminal.
public struct Text: Equatable, Sendable, ExpressibleByStringInterpolation {
    /// A colour or style. The raw value is its code in the ANSI escape sequence (SGR).
    public enum Tint: Int, Sendable {
        case plain = 0
        case bold = 1
        case dim = 2
        case selected = 7
        case red = 31
        case green = 32
        case yellow = 33
        case cyan = 36
    }

    private struct Span: Equatable {
        var string: String
        let tint: Tint
    }

    private var spans: [Span]

    /// Accepts untrusted text, and replaces its control characters with harmless ones.
    public init(_ string: some StringProtocol, _ tint: Tint = .plain) {
        let string = String(string)
        let isPlain =
            string.utf8.allSatisfy { (0x20..<0x7F).contains($0) }
            || !string.unicodeScalars.contains(where: \.isDangerous)
        let safe = isPlain ? string : String(String.UnicodeScalarView(string.unicodeScalars.map(\.sanitized)))
        spans = safe.isEmpty ? [] : [Span(string: safe, tint: tint)]
    }

    public init(stringLiteral string: String) { self.init(string) }

    public static func + (left: consuming Text, right: Text) -> Text {
        var sum = left
        sum.spans += right.spans
        return sum
    }

    package static func spaces(_ count: Int) -> Text { Text(String(repeating: " ", count: max(0, count))) }

    package var plain: String { spans.map(\.string).joined() }
    package var width: Int { spans.reduce(0) { $0 + $1.string.displayWidth } }

    /// Returns the text with the ANSI escape sequences for its colours.
    ///
    /// `fence` is put before and after each sequence, which tells libedit that the sequence has no width. There is only
    /// one sequence between two spans, because libedit cannot handle two in a row.
    func rendered(inColour: Bool, fence: String = "") -> String {
        guard inColour else { return plain }
        var output = ""
        var current = Tint.plain
        for span in spans.filter({ !$0.string.isEmpty }) + [Span(string: "", tint: .plain)] {
            if span.tint != current { output += "\(fence)\u{1B}[0;\(span.tint.rawValue)m\(fence)" }
            output += span.string
            current = span.tint
        }
        return output
    }

    package func truncated(to limit: Int?) -> Text {
        guard let limit, width > limit else { return self }
        var room = limit - 1
        var result = self
        for index in spans.indices {
            result.spans[index].string = String(
                spans[index].string.prefix {
                    room -= $0.displayWidth
                    return room >= 0
                })
        }
        return result + "…"
    }

    /// Wraps a paragraph into lines of at most `limit` columns. Lines break at spaces where possible.
    package static func wrapping(_ paragraph: String, to limit: Int?, _ tint: Tint = .plain) -> [Text] {
        paragraph.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline).flatMap { line in
            limit.map { Text(line, tint).wrapped(to: $0, cutsWords: true) } ?? [Text(line, tint)]
        }
    }

    /// Wraps the text between words, and indents each line like the first. A word that is longer than a line, such as a
    /// URL, is split only if `cutsWords` is true.
    func wrapped(to limit: Int, cutsWords: Bool = false) -> [Text] {
        guard width > limit else { return [self] }
        var rest = spans.flatMap { span in span.string.map { (character: $0, tint: span.tint) } }[...]
        let indent = min(rest.prefix { $0.character == " " }.count, limit / 2)
        var lines: [Text] = []
        while !rest.isEmpty {
            let margin = lines.isEmpty ? 0 : indent
            var room = max(limit - margin, 2)
            var end = rest.prefix {
                room -= $0.character.displayWidth
                return room >= 0
            }.endIndex
            end = max(end, rest.startIndex + 1)
            if end < rest.endIndex {
                let before = rest[...end].drop { $0.character == " " }.lastIndex { $0.character == " " }
                end = before ?? (cutsWords ? end : rest[end...].firstIndex { $0.character == " " } ?? rest.endIndex)
            }
            lines.append(rest[..<end].reduce(Text.spaces(margin)) { $0.appending($1.character, $1.tint) })
            rest = rest[end...].drop { $0.character == " " }
        }
        return lines
    }

    private consuming func appending(_ character: Character, _ tint: Tint) -> Text {
        if spans.last?.tint != tint { spans.append(Span(string: "", tint: tint)) }
        spans[spans.count - 1].string.append(character)
        return self
    }
}

extension Unicode.Scalar {
    /// Whether a terminal would interpret this character instead of showing it. This covers control characters, and the
    /// Unicode marks that change the direction of text.
    var isDangerous: Bool {
        switch value {
        case 0..<0x20, 0x7F...0x9F, 0x2028...0x202E, 0x2066...0x2069: true
        default: false
        }
    }

    fileprivate var sanitized: Unicode.Scalar {
        guard isDangerous else { return self }
        if self == "\n" || self == "\r" || self == "\t" { return " " }
        return value < 0x20 ? Unicode.Scalar(0x2400 + value) ?? "\u{FFFD}" : "\u{FFFD}"
    }
}

extension String {
    package var capitalizedFirst: String { prefix(1).uppercased() + dropFirst() }
}
