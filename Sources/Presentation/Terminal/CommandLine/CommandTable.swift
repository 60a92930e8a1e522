import StrataDomain

/// Holds all the commands of the app, grouped by help topic, and finds a command by its name.
struct CommandTable {
    /// The options that groups add to every command.
    let addedOptions: [Parameter]
    var options: [Parameter] { Parameter.globalOptions + addedOptions }
    private(set) var topics: [(name: String, commands: [Command])] = []
    let commands: [Command]

    /// If two groups have a command with the same name, the later command replaces the earlier one.
    @MainActor init(_ groups: [any CommandGroup]) {
        addedOptions = groups.flatMap(\.globalOptions)
        var places: [String: (topic: Int, command: Int)] = [:]
        for group in groups {
            for command in group.commands {
                if let place = places[command.name] {
                    topics[place.topic].commands[place.command] = command
                    continue
                }
                let topic = topics.firstIndex { $0.name == group.topic } ?? topics.count
                if topic == topics.count { topics.append((group.topic, [])) }
                places[command.name] = (topic, topics[topic].commands.count)
                topics[topic].commands.append(command)
            }
        }
        commands = topics.flatMap(\.commands)
    }

    /// Returns the command with the longest name that matches the start of `words`.
    func command(matching words: [String]) -> Command? {
        commands.filter { words.starts(with: $0.words) }.max { $0.words.count < $1.words.count }
    }

    /// Returns the command, or throws a usage error with a suggestion. If `wantsHelp` is true, a first word alone, such
    /// as `items`, returns the first command that begins with that word.
    func command(named words: [String], wantsHelp: Bool = false) throws(Failure) -> Command {
        if let command = command(matching: words) { return command }
        if let failure = Failure(oddSpaceIn: words) { throw failure }
        let family = commands.filter { $0.words.first == words.first }
        guard let first = family.first else {
            let names = commands.map { $0.words[0] } + commands.map(\.name)
            let byVerb = commands.first { $0.words.dropFirst().first == words.first }.map {
                " Did you mean \($0.name)?"
            }
            throw Failure("There is no command “\(words[0])”.\(byVerb ?? names.suggestion(for: words[0]))", "See help.")
        }
        if wantsHelp, words.count == 1 { return first }
        // The user typed a collection's name before a command that takes the name in `--collection`.
        if let other = command(matching: Array(words.dropFirst())), other.parameters.contains(.option("--collection")) {
            throw Failure("\(other.name) is a command by itself.", "Write \(other.name) --collection \(words[0]).")
        }
        let verbs = family.compactMap { $0.words.dropFirst().first }
        let hint = words.count > 1 ? family.map(\.name).suggestion(for: words.joined(separator: " ")) : ""
        throw Failure("\(words[0]) needs one of: \(verbs.joined(separator: ", ")).\(hint)", "See help \(words[0]).")
    }

    /// Returns the part of a command line that is safe to write to disk, without arguments that may be secret. Returns
    /// nil if the line is not a command.
    func redacted(_ line: [String], afterSuccess: Bool = false) -> [String]? {
        if let traced = TracedLine(line, in: self) {
            return redacted(traced.words, afterSuccess: afterSuccess).map { $0 == traced.words ? line : ["trace"] + $0 }
        }
        guard let command = command(matching: Invocation.splitName(from: line, among: options).name) else { return nil }
        let server = Parameter.server.name
        let urls = zip([""] + line, line).filter { $0 == server || $1.hasPrefix(server + "=") }.map(\.1)
        if urls.contains(where: { $0.contains { $0 == "@" || $0 == "?" } }) { return command.words }
        // A request for help succeeds whatever else is on the line, so success does not show that the rest of the line
        // is free of secrets.
        if command.name == "help", let topic = self.command(matching: Array(line.drop { $0 != "help" }.dropFirst())),
            topic.mayHoldSecret
        {
            return command.words + topic.words
        }
        let hasRun =
            afterSuccess && !line.contains { [Parameter.help.name, "-h", Parameter.version.name].contains($0) }
        return command.mayHoldSecret && !hasRun ? command.words : line
    }
}

extension [String] {
    /// Returns " Did you mean …?" with the element that is most similar to `word`, or "" if none is similar.
    func suggestion(for word: String) -> String {
        (closest(to: word) ?? first { word.count > 2 && $0.hasPrefix(word) }).map { " Did you mean \($0)?" } ?? ""
    }
}
