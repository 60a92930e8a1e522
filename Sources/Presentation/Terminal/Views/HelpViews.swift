/// Shows an overview of all help topics and their command names. If `chosen` is set, shows only those topics, with a
/// summary of each command.
struct HelpView: View {
    let program: String
    let table: CommandTable
    var chosen: [String]?

    func lines(width: Int?) -> [Text] {
        guard let chosen else { return overview(width: width) }
        let topics =
            table.topics.map { ($0.name, $0.commands.map { ($0.name.padded(to: 15), $0.summary) }) }
            + [("Options", table.options.map { ($0.synopsis, $0.summary) })]
        return topics.filter { chosen.contains($0.0.lowercased()) || chosen == ["all"] }.flatMap { name, rows in
            [Text(name, .bold)] + labelled(rows.map { ("  " + $0, $1) }, width: width) + [""]
        } + Text.wrapping("help COMMAND shows its arguments and an example.", to: width)
    }

    private func overview(width: Int?) -> [Text] {
        let topics = table.topics.map { topic -> (String, String?) in
            var families: [(name: String, verbs: [String])] = []
            for command in topic.commands {
                let place = families.firstIndex { $0.name == command.words[0] } ?? families.count
                if place == families.count { families.append((command.words[0], [])) }
                families[place].verbs += command.words.dropFirst()
            }
            let names = families.map { $1.isEmpty ? $0 : "\($0) \($1.joined(separator: "|"))" }
            return ("  " + topic.name, names.joined(separator: ", "))
        }
        return ["Usage: \(program) [OPTIONS] [COMMAND]", ""] + labelled(topics, width: width) + [""]
            + Text.wrapping("For details, type help COMMAND, help TOPIC, help options or help all.", to: width)
    }

    var json: JSON {
        [
            "commands": JSON(table.commands.map(\.json)),
            "options": JSON(table.options.map(\.json)),
        ]
    }
}

/// Shows the detailed help for one command, or for all commands that begin with the same word.
struct CommandHelpView: View {
    let commands: [Command]

    func lines(width: Int?) -> [Text] {
        let blocks = commands.map { command in
            let options = command.parameters(.option).map { ($0.synopsis, $0.summary) }
            let terms = labelled(
                (command.terms + options).map { ("  " + $0, $1) }, width: width.map { $0 - 2 })
            let prose = [command.summary, command.detail].filter { !$0.isEmpty }.joined(separator: " ")
            return Text.wrapping(command.usageWithoutOptions, to: width, .bold)
                + (Text.wrapping(prose, to: width.map { $0 - 2 }) + terms + [
                    Text("Example: ", .dim) + Text(command.example)
                ])
                .map { "  " + $0 }
        }
        return Array(blocks.joined(separator: [""]))
    }

    var json: JSON { ["commands": JSON(commands.map(\.json))] }
}

extension Command {
    fileprivate var json: JSON {
        [
            "usage": JSON(usage), "summary": JSON(summary), "example": JSON(example), "detail": JSON(detail),
            "options": JSON(parameters(.option).map(\.json)),
        ]
    }
}

extension Parameter {
    fileprivate var json: JSON { ["usage": JSON(synopsis), "summary": JSON(summary)] }
}

extension String {
    fileprivate func padded(to width: Int) -> String { self + String(repeating: " ", count: max(0, width - count)) }
}
