/// Every command, by topic.
struct HelpView: View {
    func lines(width: Int?) -> [Text] {
        let topics = Command.topics.flatMap { topic in
            [Text(""), Text(topic.name, .bold)]
                + labelled(topic.commands.map { ("  " + $0.name.padded(to: 15), $0.summary) }, width: width)
        }
        return ["Usage: strata [OPTIONS] [COMMAND]"] + topics + ["", Text("Options", .bold)]
            + labelled(Command.options.map { ("  " + $0.parameter.synopsis, $0.summary) }, width: width)
            + [""] + Text.wrapping("help COMMAND shows its arguments and an example.", to: width)
    }

    var json: JSON { CommandHelpView(commands: Command.all, dialects: []).json }
}

/// One command, or those that share a first word.
struct CommandHelpView: View {
    let commands: [Command]
    let dialects: [String]

    func lines(width: Int?) -> [Text] {
        let blocks = commands.map { command in
            let apis =
                command.usage.parameters.contains { $0.placeholder == "API" }
                ? "API is one of: \(dialects.joined(separator: ", "))." : ""
            let prose = [command.summary, command.detail, apis].filter { !$0.isEmpty }.joined(separator: " ")
            return Text.wrapping(command.usage.text, to: width, .bold)
                + (Text.wrapping(prose, to: width.map { $0 - 2 }) + [Text("Example: ", .dim) + Text(command.example)])
                .map { "  " + $0 }
        }
        return Array(blocks.joined(separator: [""]))
    }

    var json: JSON {
        [
            "commands": JSON(
                commands.map {
                    ["usage": JSON($0.usage.text), "summary": JSON($0.summary), "example": JSON($0.example)]
                })
        ]
    }
}

extension String {
    fileprivate func padded(to width: Int) -> String { self + String(repeating: " ", count: max(0, width - count)) }
}
