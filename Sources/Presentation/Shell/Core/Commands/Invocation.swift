import Foundation

/// A line that has been matched against the command table.
struct Invocation {
    /// Nil when the line has only options.
    let command: Command?
    private let parameters: [Parameter]
    /// By the parameter's name, in the order given. A flag with no value has an empty one.
    var arguments: [(parameter: Parameter, value: String)] = []

    init(_ words: [String]) throws(UserMessage) {
        let (name, rest) = Self.splitName(from: words)
        command = try name.isEmpty ? nil : Command.named(name, wantsHelp: words.contains("--help"))
        parameters = (command?.usage.parameters ?? []) + Command.options.map(\.parameter)
        try read(rest.before + name.dropFirst(command?.usage.name.count ?? 0) + rest.after)
    }

    subscript(name: String) -> String? { arguments.last { $0.parameter.name == name }?.value }
    func has(_ name: String) -> Bool { self[name] != nil }
    func all(_ name: String) -> [String] { arguments.filter { $0.parameter.name == name }.map(\.value) }

    mutating func set(_ name: String, to value: String) {
        guard let parameter = parameters.first(where: { $0.name == name }) else { return }
        arguments.removeAll { $0.parameter == parameter }
        arguments.append((parameter, value))
    }

    /// Words that mean the same from any folder.
    var words: [String] {
        var named: [String] = []
        var positionals: [String] = []
        for (parameter, given) in arguments {
            let value = parameter.placeholder == "FILE" && given != "-" ? given.asAbsolutePath : given
            switch parameter.kind {
            case .positional: positionals.append(value)
            case .field: named.append("\(parameter.name)=\(value)")
            case .flag: named += parameter.placeholder == nil ? [parameter.name] : [parameter.name, value]
            }
        }
        let needsFence = positionals.contains { $0.hasPrefix("-") && $0 != "-" || $0.utf8.contains(UInt8(ascii: "=")) }
        return (command?.usage.name ?? []) + (needsFence ? named + ["--"] + positionals : positionals + named)
    }

    /// The line's options that say which server it is for.
    var serverWords: [String] {
        var only = self
        only.arguments.removeAll { !Command.serverOptions.contains($0.parameter.name) }
        return Array(only.words.dropFirst(command?.usage.name.count ?? 0))
    }

    /// The command's name is among the first two words that are not options.
    static func splitName(from words: [String]) -> (name: [String], rest: (before: [String], after: [String])) {
        var (name, options, rest) = ([String](), [String](), words[...])
        while name.count < 2, let word = rest.first {
            if let option = Command.options.first(where: { $0.parameter.name == word.prefix { $0 != "=" } })?.parameter
            {
                let count = option.placeholder == nil || word.utf8.contains(UInt8(ascii: "=")) ? 1 : 2
                options += rest.prefix(count)
                rest = rest.dropFirst(count)
            } else if word.hasPrefix("-") {
                break
            } else {
                name.append(rest.removeFirst())
            }
        }
        // An option that lacks its value must not take the next word for one.
        return (name, rest.isEmpty ? ([], options) : (options, Array(rest)))
    }

    private mutating func read(_ words: [String]) throws(UserMessage) {
        var rest = words[...]
        var positionals = parameters.filter { $0.kind == .positional }[...]
        var takesOptions = true
        while var word = rest.popFirst() {
            if word == "-h", takesOptions { word = "--help" }
            let key = String(word.unicodeScalars.prefix { $0 != "=" })
            let inline =
                key.utf8.count == word.utf8.count
                ? nil : String(word.unicodeScalars.dropFirst(key.unicodeScalars.count + 1))
            let named = takesOptions ? parameters.first { $0.name == key && $0.kind != .positional } : nil
            if word == "--", takesOptions {
                takesOptions = false
            } else if let flag = named, flag.kind == .flag {
                guard flag.placeholder != nil || inline == nil else { throw misuse("\(flag.name) takes no value.") }
                guard let value = flag.placeholder == nil ? "" : inline ?? rest.popFirst() else {
                    throw misuse("\(flag.name) needs a value.")
                }
                try add(value, for: flag)
            } else if let field = named, let inline {
                try add(inline, for: field)
            } else if let parameter = positionals.first, !(takesOptions && word.hasPrefix("--")) {
                try add(word, for: parameter)
                if !parameter.isRepeatable { positionals.removeFirst() }
            } else {
                throw unexpected(word, key: key)
            }
        }
        if let missing = positionals.first(where: { $0.isRequired && !has($0.name) }), !has("--help") {
            throw misuse("\(missing.name) is missing.")
        }
    }

    private mutating func add(_ value: String, for parameter: Parameter) throws(UserMessage) {
        if let choices = parameter.choices, !choices.contains(value) {
            throw misuse(
                "\(parameter.kind == .flag ? parameter.name : "That") takes one of: \(choices.joined(separator: ", "))."
            )
        }
        let mayRepeat = parameter.isRepeatable || Command.options.contains { $0.parameter == parameter }
        guard mayRepeat || !has(parameter.name) else { throw misuse("\(parameter.name) is given twice.") }
        arguments.append(
            (
                parameter,
                parameter.placeholder == "FILE" && value.hasPrefix("~/")
                    ? URL.homeDirectory.path + value.dropFirst() : value
            ))
    }

    private func unexpected(_ word: String, key: String) -> UserMessage {
        if command?.mayHoldSecret == true {
            return misuse("That has a word too many. A secret is asked for, and is never an argument.")
        }
        guard word.hasPrefix("-") || key != word else {
            return misuse("“\(word)” is a word too many. Put quotes around a value with spaces.")
        }
        let known = parameters.filter { $0.kind != .positional }.map(\.name)
        return misuse("There is no \(word.hasPrefix("-") ? "option" : "field") \(key).\(known.suggestion(for: key))")
    }

    func misuse(_ text: String) -> UserMessage {
        UserMessage(text, command.map { "Usage: \($0.usage.text)" } ?? "See help.")
    }
}

extension String {
    var asAbsolutePath: String { hasPrefix("/") ? self : FileManager.default.currentDirectoryPath + "/" + self }
}
