import StrataValues

/// A condition as a user types it, such as `price<20`, split at its first comparison sign.
package struct ConditionText {
    /// The text before the sign, trimmed. It may be empty.
    package let name: String
    package let sign: String
    /// The text after the sign, trimmed.
    package let value: String

    /// Nil if the text has none of these signs.
    package init?(_ text: String, signs: [String]) {
        let name = text.unicodeScalars.prefix { !"=!<>~".unicodeScalars.contains($0) }
        let rest = text.unicodeScalars.dropFirst(name.count)
        // The longest sign wins, so that `<=` is not read as `<`.
        guard let sign = signs.filter({ rest.starts(with: $0.unicodeScalars) }).max(by: { $0.count < $1.count }) else {
            return nil
        }
        self.name = String(name).trimmed
        self.sign = sign
        value = String(rest.dropFirst(sign.count)).trimmed
    }

    /// The two words after each "and" or "or" in a value, where a second condition could begin.
    package static func wordsAfterConjunctions(in value: String) -> [String] {
        let words = value.split(whereSeparator: \.isSpace)
        return words.indices.dropLast().filter { ["or", "and", "||", "&&"].contains(words[$0].lowercased()) }.map {
            words[($0 + 1)...].prefix(2).joined(separator: " ")
        }
    }
}
