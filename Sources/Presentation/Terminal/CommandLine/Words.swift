/// Splits command lines into words, with the quoting rules of a POSIX shell. Variables and wildcards are not expanded.
package enum Words {
    /// Returns one list of words for each command. A line break outside quotes ends a command, and `#` begins a
    /// comment.
    package static func commands(in text: String) throws(Failure) -> [[String]] {
        var commands: [[String]] = [[]]
        var word: String?
        var quote: Unicode.Scalar?
        var rest = text.unicodeScalars[...]
        func endWord() {
            if let word { commands[commands.count - 1].append(word) }
            word = nil
        }
        func append(_ scalar: Unicode.Scalar?) {
            if word == nil { word = "" }
            if let scalar { word?.unicodeScalars.append(scalar) }
        }
        while let scalar = rest.popFirst() {
            switch (scalar, quote) {
            case _ where scalar == quote: quote = nil
            case ("\\", nil), ("\\", "\""):
                guard let next = rest.popFirst() else { throw unfinished }
                if quote != nil, !"$`\"\\\n".unicodeScalars.contains(next) { append("\\") }
                if next != "\n" { append(next) }
            case ("'", nil), ("\"", nil):
                quote = scalar
                append(nil)
            case (" ", nil), ("\t", nil), ("\r", nil): endWord()
            case ("\n", nil):
                endWord()
                commands.append([])
            case ("#", nil) where word == nil: rest = rest.drop { $0 != "\n" }
            // These characters are plain text inside a field's value, as in `description=a|b`.
            case (">", nil), ("<", nil), ("|", nil):
                let isInValue = word?.contains("=" as Character) == true
                // They are also plain text in a condition, as in `--where price<5`.
                guard isInValue || word != nil && commands.last?.last == "--where" else { throw noRedirection }
                append(scalar)
            case ("&", nil) where word == nil && rest.first == "&": throw noRedirection
            default: append(scalar)
            }
        }
        guard quote == nil else { throw unfinished }
        endWord()
        return commands.filter { !$0.isEmpty }
    }

    private static var noRedirection: Failure {
        Failure(
            "This shell has no redirection or pipes.",
            "Run the command from your own shell, with the program's name in front. "
                + "To type the character itself, put it in quotes."
        )
    }

    private static var unfinished: Failure {
        Failure(
            "A quote is not closed, or the line ends in a backslash.",
            "Write an apostrophe inside double quotes, as in name=\"Chef's knife\".")
    }
}

extension Failure {
    /// Explains why `words` were not understood, if one of them contains a non-ASCII space. Such spaces do not separate
    /// words, and are common in text that was copied from a web page. Returns nil if there is none.
    init?(oddSpaceIn words: [String]) {
        guard let space = words.joined().unicodeScalars.first(where: { !$0.isASCII && $0.properties.isWhitespace })
        else { return nil }
        let code = String(space.value + 0x10000, radix: 16, uppercase: true).dropFirst()
        self.init(
            "The line has a no-break space or another unusual space (U+\(code)).",
            "Type an ordinary space in its place.")
    }
}

extension [String] {
    /// The words joined into one command line, with quotes where they are needed.
    package var quoted: String {
        map { word in
            let scalars = word.unicodeScalars
            if !word.isEmpty, scalars.first != "#", Set(" \t\r\n'\"\\<>|&".unicodeScalars).isDisjoint(with: scalars) {
                return word
            }
            // Open the quote after the field's name, as people type it: `name='Green Tea'`.
            let name = scalars.prefix { $0 >= "a" && $0 <= "z" }
            let head = scalars.dropFirst(name.count).first == "=" ? String(name) + "=" : ""
            return head + "'" + scalars.dropFirst(head.utf8.count).map { $0 == "'" ? "'\\''" : String($0) }.joined()
                + "'"
        }.joined(separator: " ")
    }
}
