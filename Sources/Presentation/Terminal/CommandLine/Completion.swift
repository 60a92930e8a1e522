import Foundation

/// The result of pressing Tab on a line.
package struct Completion: Equatable, Sendable {
    /// All the words that the last, partly typed word could become.
    let choices: [String]
    /// The text to insert at the cursor, which all the choices have in common.
    let insertion: String

    /// The choices for display. Leading words that all the choices share are replaced by "…", because a query may have
    /// many of them.
    var shownChoices: [String] {
        let shared = choices.count > 1 ? String(choices.commonPrefix) : ""
        let known = shared.lastIndex(of: " ").map { shared[...$0].count } ?? 0
        return choices.map { known == 0 ? $0 : "…" + $0.dropFirst(known) }
    }
}

/// Computes Tab completions from the command table and from the data that this shell has already shown.
@MainActor
struct Completer {
    let context: Context
    private var table: CommandTable { context.shell.table }

    func complete(_ line: String) -> Completion {
        // Append a NUL as a cursor marker, which shows whether the line ends inside a word. Also try each closing
        // quote, so that a word with an open quote can be completed.
        let closed = ["", "'", "\""].lazy.compactMap { quote in
            (try? Words.commands(in: line + "\0" + quote))?.last.map { (quote, $0) }
        }
        guard let (quote, words) = closed.first, let last = words.last, last.hasSuffix("\0") else {
            return Completion(choices: [], insertion: "")
        }
        let partial = String(last.dropLast())
        let choices = Set(candidates(after: words.dropLast(), partial: partial)).filter {
            $0.hasPrefix(partial) && Text($0).plain == $0
        }.sorted()
        guard let first = choices.first else { return Completion(choices: [], insertion: "") }

        let shared = choices.commonPrefix.dropFirst(partial.count)
        let escaped = shared.map { character in
            if quote == "'" { return character == "'" ? "'\\''" : String(character) }
            return (quote.isEmpty ? " '\"\\#<>|&" : "\"\\").contains(character) ? "\\\(character)" : String(character)
        }
        let isWhole = choices.count == 1 && !"=/ ".contains(first.last ?? " ")
        return Completion(choices: choices, insertion: escaped.joined() + (isWhole ? quote + " " : ""))
    }

    /// Completes the answer to a question. An answer is a single value, so it needs no quoting.
    func complete(answer: String, for parameter: Parameter) -> Completion {
        let choices = Set(values(of: parameter, answer)).filter { $0.hasPrefix(answer) && Text($0).plain == $0 }
            .sorted()
        return Completion(choices: choices, insertion: String(choices.commonPrefix.dropFirst(answer.count)))
    }

    private func candidates(after words: [String], partial: String) -> [String] {
        let name = Invocation.splitName(from: words, among: table.options).name
        if name.first == "trace", let place = words.firstIndex(of: "trace") {
            let rest = words.enumerated().filter { $0 != place && $1 != Parameter.code.name }.map(\.element)
            return candidates(after: rest, partial: partial) + (partial.hasPrefix("-") ? [Parameter.code.name] : [])
        }
        let command = table.command(matching: name)
        let flags = (command?.parameters(.option) ?? []) + table.options
        if let flag = flags.first(where: { $0.name == words.last && $0.placeholder != nil }) {
            return values(of: flag, partial)
        }
        if partial.hasPrefix("-") { return flags.map(\.name) }
        if command?.name == "help" { return nextWords(after: Array(words.drop { $0 != "help" }.dropFirst())) }
        guard let command else { return nextWords(after: name) }

        let takesValue = { (word: String) in flags.contains { $0.name == word && $0.placeholder != nil } }
        let wordCount = zip([""] + words, words).count {
            !takesValue($0) && !$1.hasPrefix("--") && !$1.utf8.contains(UInt8(ascii: "="))
        }
        let subcommands = wordCount == name.count ? nextWords(after: name) : []
        let isField = command.parameters(.field).contains { partial.hasPrefix($0.name + "=") }
        if !isField, let next = command.parameters(.word).dropFirst(max(0, wordCount - command.words.count)).first,
            next.isRequired || command.parameters(.field).isEmpty || !words.contains(where: takesValue)
        {
            return subcommands + values(of: next, partial)
        }
        return subcommands
            + command.parameters(.field).flatMap { field -> [String] in
                let key = field.name + "="
                if words.contains(where: { $0.hasPrefix(key) }) { return [] }
                return partial.hasPrefix(key)
                    ? values(of: field, String(partial.dropFirst(key.count))).map { key + $0 } : [key]
            }
    }

    private func nextWords(after name: [String]) -> [String] {
        table.commands.filter { $0.words.starts(with: name) }.compactMap { $0.words.dropFirst(name.count).first }
    }

    private func values(of parameter: Parameter, _ partial: String) -> [String] {
        context.typedValue = partial
        return parameter.isFile ? paths(like: partial) : parameter.suggestions?(context) ?? parameter.choices ?? []
    }

    private func paths(like partial: String) -> [String] {
        let typed = partial.lastIndex(of: "/").map { String(partial[...$0]) } ?? ""
        let folder = typed.isEmpty ? "./" : typed.expandingHome
        let names = (try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? []
        return names.filter { !$0.hasPrefix(".") || partial != typed }.map {
            typed + $0 + (access(folder + $0 + "/", F_OK) == 0 ? "/" : "")
        }
    }
}

extension [String] {
    fileprivate var commonPrefix: String { reduce(first ?? "") { String(zip($0, $1).prefix(while: ==).map(\.0)) } }
}
