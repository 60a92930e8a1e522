/// A parsed command line: the command and its arguments.
package struct Invocation {
    /// Nil when the line has only options.
    package private(set) var command: Command?
    /// The arguments in the sequence in which they were typed. An option that takes no value has an empty string.
    package var arguments: [(parameter: Parameter, value: String)] = []
    private var globalOptions: [Parameter] = []
    private var parameters: [Parameter] { (command?.parameters ?? []) + globalOptions }

    /// The arguments that every command takes, such as `--json`.
    package var globalArguments: [(parameter: Parameter, value: String)] {
        arguments.filter { globalOptions.contains($0.parameter) }
    }

    init() {}

    init(_ words: [String], in table: CommandTable) throws(Failure) {
        globalOptions = table.options
        let (name, rest) = Self.splitName(from: words, among: globalOptions)
        command = try name.isEmpty ? nil : table.command(named: name, wantsHelp: words.contains(Parameter.help.name))
        try read(rest.before + name.dropFirst(command?.words.count ?? 0) + rest.after)
    }

    package subscript(parameter: Parameter) -> String? {
        get { arguments.last { $0.parameter == parameter }?.value }
        set {
            arguments.removeAll { $0.parameter == parameter }
            if let newValue { arguments.append((parameter, newValue)) }
        }
    }

    func has(_ parameter: Parameter) -> Bool { self[parameter] != nil }
    package func all(_ parameter: Parameter) -> [String] { arguments.filter { $0.parameter == parameter }.map(\.value) }

    /// The invocation as a command line again. File paths are made absolute, so the line works from any folder.
    var words: [String] {
        var named: [String] = []
        var positional: [String] = []
        let order = parameters
        let inOrder =
            arguments.filter { $0.parameter.kind != .word }
            + order.flatMap { word in
                arguments.filter { $0.parameter.kind == .word && $0.parameter == word }
            }
        for (parameter, given) in inOrder {
            let value = parameter.isFile && given != "-" ? given.asAbsolutePath : given
            switch parameter.kind {
            case .word: positional.append(value)
            case .field: named.append("\(parameter.name)=\(value)")
            case .option: named += parameter.placeholder == nil ? [parameter.name] : [parameter.name, value]
            }
        }
        let needsDashes = positional.contains { $0.hasPrefix("-") && $0 != "-" || $0.utf8.contains(UInt8(ascii: "=")) }
        return (command?.words ?? []) + (needsDashes ? named + ["--"] + positional : positional + named)
    }

    /// Separates the first two words that are not options from the rest. The command's name is one or both of them.
    static func splitName(from words: [String], among globalOptions: [Parameter]) -> (
        name: [String], rest: (before: [String], after: [String])
    ) {
        var name: [String] = []
        var options: [String] = []
        var rest = words[...]
        while name.count < 2, let word = rest.first {
            if let option = globalOptions.first(where: { $0.name == word.prefix { $0 != "=" } }) {
                let count = option.placeholder == nil || word.utf8.contains(UInt8(ascii: "=")) ? 1 : 2
                options += rest.prefix(count)
                rest = rest.dropFirst(count)
            } else if word.hasPrefix("-") {
                break
            } else {
                name.append(rest.removeFirst())
            }
        }
        // If nothing follows, put the options last, so that an option whose value is missing cannot take a word of the
        // name as its value.
        return (name, rest.isEmpty ? ([], options) : (options, Array(rest)))
    }

    package func misuse(_ text: String) -> Failure {
        Failure(text, command.map { "Usage: \($0.usage)" } ?? "See help.")
    }

    private mutating func read(_ words: [String]) throws(Failure) {
        let parameters = parameters
        var rest = words[...]
        var unfilled = parameters.filter { $0.kind == .word }[...]
        var takesOptions = true
        while var word = rest.popFirst() {
            if word == "-h", takesOptions { word = Parameter.help.name }
            let key = String(word.unicodeScalars.prefix { $0 != "=" })
            let inline =
                key.utf8.count == word.utf8.count
                ? nil : String(word.unicodeScalars.dropFirst(key.unicodeScalars.count + 1))
            let named = takesOptions ? parameters.first { $0.name == key && $0.kind != .word } : nil
            if word == "--", takesOptions {
                takesOptions = false
            } else if let option = named, option.kind == .option {
                guard option.placeholder != nil || inline == nil else { throw misuse("\(option.name) takes no value.") }
                guard let value = option.placeholder == nil ? "" : inline ?? rest.popFirst() else {
                    throw misuse("\(option.name) needs a value.")
                }
                try add(value, for: option)
            } else if let field = named, let inline {
                try add(inline, for: field)
            } else if let parameter = unfilled.first, !(takesOptions && Self.looksLikeOption(key)) {
                try add(word, for: parameter)
                if !parameter.isRepeatable { unfilled.removeFirst() }
            } else {
                throw unexpected(word, key: key)
            }
        }
        if let missing = unfilled.first(where: { $0.isRequired && !has($0) }), !has(.help) {
            throw misuse("\(missing.name) is missing.")
        }
    }

    /// True for `--all` and `-y`. False for a negative number, and for an SQL query that begins with `-- comment`.
    private static func looksLikeOption(_ key: String) -> Bool {
        guard key.hasPrefix("-"), !key.utf8.contains(where: { $0 <= 0x20 }) else { return false }
        return key.hasPrefix("--") || key.count > 1 && key.dropFirst().allSatisfy(\.isLetter)
    }

    private mutating func add(_ value: String, for parameter: Parameter) throws(Failure) {
        if let choices = parameter.choices, !choices.contains(value) {
            throw misuse(
                "\(parameter.kind == .option ? parameter.name : "That") takes one of: \(choices.joined(separator: ", "))."
            )
        }
        let mayRepeat = parameter.isRepeatable || globalOptions.contains(parameter)
        guard mayRepeat || !has(parameter) else { throw misuse("\(parameter.name) is given twice.") }
        arguments.append((parameter, parameter.isFile ? value.expandingHome : value))
    }

    private func unexpected(_ word: String, key: String) -> Failure {
        if command?.mayHoldSecret == true {
            return misuse("There are too many arguments. Do not type a password here; the command asks for it.")
        }
        if let failure = Failure(oddSpaceIn: [key]) { return failure }
        guard word.hasPrefix("-") || key != word else {
            return misuse("“\(word)” is one argument too many. Put quotes around a value with spaces.")
        }
        let known = parameters.filter { $0.kind != .word }.map(\.name)
        return misuse("There is no \(word.hasPrefix("-") ? "option" : "field") \(key).\(known.suggestion(for: key))")
    }
}
