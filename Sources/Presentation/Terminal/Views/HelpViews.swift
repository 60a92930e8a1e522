/// Every command, by topic.
struct HelpView: View {
    let program: String
    let table: CommandTable

    func lines(width: Int?) -> [Text] {
        let topics = table.topics.flatMap { topic in
            [Text(""), Text(topic.name, .bold)]
                + labelled(topic.commands.map { ("  " + $0.name.padded(to: 15), $0.summary) }, width: width)
        }
        return ["Usage: \(program) [OPTIONS] [COMMAND]"] + topics + ["", Text("Options", .bold)]
            + labelled(table.options.map { ("  " + $0.synopsis, $0.summary) }, width: width)
            + [""] + Text.wrapping("help COMMAND shows its arguments and an example.", to: width)
    }

    var json: JSON {
        [
            "commands": JSON(table.commands.map(\.json)),
            "options": JSON(table.options.map { ["usage": JSON($0.synopsis), "summary": JSON($0.summary)] }),
        ]
    }
}

/// One command, or those that share a first word.
struct CommandHelpView: View {
    let commands: [Command]

    func lines(width: Int?) -> [Text] {
        let blocks = commands.map { command in
            let terms = labelled(command.terms.map { ("  " + $0, $1) }, width: width.map { $0 - 2 })
            let prose = [command.summary, command.detail].filter { !$0.isEmpty }.joined(separator: " ")
            return Text.wrapping(command.usage, to: width, .bold)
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
        ["usage": JSON(usage), "summary": JSON(summary), "example": JSON(example), "detail": JSON(detail)]
    }
}

extension String {
    fileprivate func padded(to width: Int) -> String { self + String(repeating: " ", count: max(0, width - count)) }
}
