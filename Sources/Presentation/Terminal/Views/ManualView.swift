/// The man page, in roff.
struct ManualView: View {
    let version: String
    let table: CommandTable

    func lines(width: Int?) -> [Text] {
        func escaped(_ text: String) -> String {
            "\\&" + text.replacing("\\", with: "\\e").replacing("-", with: "\\-").replacing("…", with: "...")
        }
        func entry(_ heading: String, _ paragraphs: String...) -> [String] {
            [".TP", ".B", escaped(heading)] + paragraphs.filter { !$0.isEmpty }.map(escaped)
        }
        var page = [
            ".TH STRATA 1 \"\" \"Strata \(version)\"", ".ad l", ".SH NAME",
            "strata \\- a shell for records on a REST backend",
            ".SH SYNOPSIS", ".B strata", "[OPTIONS] [COMMAND]", ".SH DESCRIPTION",
            "With no command, Strata opens a shell on a terminal, and reads one command a line from a pipe.",
            "With no server chosen, it starts a demo server of its own.", ".SH OPTIONS",
        ]
        page += table.options.flatMap { entry($0.synopsis, $0.summary) } + [".SH COMMANDS"]
        for topic in table.topics {
            page += [".SS \(topic.name)"]
            page += topic.commands.flatMap {
                entry($0.usage, $0.summary, $0.detail) + [".br", escaped("Example: " + $0.example)]
            }
        }
        page += [".SH ENVIRONMENT"] + entry("STRATA_HOME", "Keeps every file and secret below this folder.")
        page += entry("STRATA_SERVER", "Chooses the server.") + entry("NO_COLOR", "Turns colour off.")
        page += [
            ".SH EXIT STATUS",
            "0 done; 1 unknown, storage or unsupported; 2 wrong usage; 3 invalid input; 4 not signed in;",
            "5 forbidden; 6 not found; 7 conflict; 8 unreachable; 9 server fault; 10 outcome unknown; 130 interrupted.",
        ]
        return page.map { Text($0) }
    }

    var json: JSON { ["manual": JSON(lines(width: nil).map(\.plain).joined(separator: "\n"))] }
}
