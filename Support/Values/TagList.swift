/// Tags as one line of text: `nature, paperback`. A backslash keeps a comma or a backslash inside a tag.
public enum TagList {
    /// Joins them with a comma and a space, and escapes the commas and backslashes in each.
    public static func text(of tags: [String]) -> String {
        var text = ""
        for (index, tag) in tags.enumerated() {
            if index > 0 { text += ", " }
            let isPlain = !tag.utf8.contains { isSpecial(Unicode.Scalar($0)) }
            text += isPlain ? tag : tag.unicodeScalars.map { isSpecial($0) ? "\\\($0)" : "\($0)" }.joined()
        }
        return text
    }

    /// Splits at each comma that is not escaped. Tags are trimmed, and empty and repeated ones are dropped.
    public static func tags(in text: String) -> [String] {
        var seen: Set = [""]
        return parts(of: text).map(\.trimmed).filter { seen.insert($0).inserted }
    }

    /// Splits at each comma that is not escaped, and keeps every part as it is.
    package static func parts(of text: String) -> [String] {
        var parts = [""]
        var rest = text.unicodeScalars[...]
        while var scalar = rest.popFirst() {
            if scalar == "," {
                parts.append("")
                continue
            }
            if scalar == "\\", rest.first.map(isSpecial) == true { scalar = rest.removeFirst() }
            parts[parts.count - 1].unicodeScalars.append(scalar)
        }
        return parts
    }

    private static func isSpecial(_ scalar: Unicode.Scalar) -> Bool { scalar == "," || scalar == "\\" }
}
