/// One thing that a command takes.
struct Parameter: Equatable, Sendable {
    enum Kind: Sendable {
        case positional, field, flag
    }

    let kind: Kind
    /// `ITEM`, `name` or `--sort`.
    let name: String
    /// What its value stands for, such as `FILE` or `on|off`. Nil for a flag that takes none.
    var placeholder: String?
    var isRequired = false
    var isRepeatable = false

    var choices: [String]? {
        placeholder.flatMap { $0.contains("|") ? $0.split(separator: "|").map(String.init) : nil }
    }
    var synopsis: String { kind == .flag ? name + (placeholder.map { " " + $0 } ?? "") : name }
}

/// A command's name and parameters, read from its line of help, so that the two cannot disagree.
///
/// In `image upload ITEM FILE [name=…] [--header NAME...]`, lower-case words are the name, brackets make a parameter
/// optional, and three dots let it repeat. A field is always optional here: Domain says which ones are missing.
struct Usage: Sendable, ExpressibleByStringLiteral {
    let text: String
    let name: [String]

    init(stringLiteral text: String) {
        self.text = text
        name = text.utf8.split(separator: 0x20).prefix { $0.allSatisfy { $0 >= 0x61 && $0 <= 0x7A } }.map {
            String(Substring($0))
        }
    }

    /// Read when they are needed, so that a start pays for one command's and not for the whole table's.
    var parameters: [Parameter] {
        var (parameters, isInFlag) = ([Parameter](), false)
        for token in text.split(separator: " ").dropFirst(name.count) {
            let word = String(token.filter { !"[].".contains($0) })
            if isInFlag {
                parameters[parameters.count - 1].placeholder = word
            } else if word.hasPrefix("--") {
                parameters.append(Parameter(kind: .flag, name: word))
            } else if let equals = word.firstIndex(of: "=") {
                parameters.append(
                    Parameter(kind: .field, name: String(word[..<equals]), placeholder: word[..<equals].uppercased()))
            } else {
                parameters.append(
                    Parameter(kind: .positional, name: word, placeholder: word, isRequired: token.first != "["))
            }
            if token.contains(".") { parameters[parameters.count - 1].isRepeatable = true }
            isInFlag = word.hasPrefix("--") && token.last != "]"
        }
        return parameters
    }

    func parameters(_ kind: Parameter.Kind) -> [Parameter] { parameters.filter { $0.kind == kind } }
}
