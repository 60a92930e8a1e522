/// Renders the man page in roff, the markup language that `man` reads.
struct ManualView: View {
    let name: String
    let version: String
    let table: CommandTable

    func lines(width: Int?) -> [Text] {
        func escaped(_ text: String) -> String {
            "\\&" + text.replacing("\\", with: "\\e").replacing("-", with: "\\-").replacing("…", with: "...")
        }
        func entry(_ heading: String, _ paragraphs: String...) -> [String] {
            [".TP", ".B", escaped(heading)] + paragraphs.filter { !$0.isEmpty }.map(escaped)
        }
        let (program, variables) = (name.lowercased(), name.uppercased())
        var page = [
            ".TH \(variables) 1 \"\" \"\(name) \(version)\"", ".ad l", ".SH NAME",
            "\(program) \\- a shell for records on a REST backend",
            ".SH SYNOPSIS", ".B \(program)", "[OPTIONS] [COMMAND]", ".SH DESCRIPTION",
            "With no command, \(name) opens a shell on a terminal, and reads one command a line from a pipe.",
            "With no server chosen, it starts a demo server of its own.", ".SH OPTIONS",
        ]
        page += table.options.flatMap { entry($0.synopsis, $0.summary) } + [".SH COMMANDS"]
        for topic in table.topics {
            page += [".SS \(topic.name)"]
            page += topic.commands.flatMap {
                entry($0.usage, $0.summary, $0.detail) + [".br", escaped("Example: " + $0.example)]
                    + ($0.terms + $0.parameters(.option).map { ($0.synopsis, $0.summary) }).flatMap {
                        [".br", escaped("\($0): \($1)")]
                    }
            }
        }
        page += [".SH ENVIRONMENT"] + entry(variables + "_HOME", "Keeps every file and secret below this folder.")
        page += entry(variables + "_SERVER", "Chooses the server.") + entry("NO_COLOR", "Turns colour off.")
        page +=
            entry("EDITOR", "Opens a record for edit --editor. If it is not set, VISUAL or vi is used.") + [".SH FILES"]
        let folders = [
            (".config", "The servers that have been added."),
            (
                ".local/share",
                "Each account's sign-in and data, and the demo server's data. Keep it in backups."
            ),
            (".local/state", "The history, the log and the last failure."), (".cache", "What can be fetched again."),
        ]
        page += folders.flatMap { entry("~/\($0)/\(program)", $1) }
        page += [".PP", "The XDG variables move these. On macOS they are in ~/Library."]
        page += [
            ".SH EXIT STATUS",
            "0 done; 1 unknown, storage or unsupported; 2 wrong usage; 3 invalid input; 4 not signed in;",
            "5 forbidden; 6 not found; 7 conflict; 8 unreachable; 9 server fault; 10 outcome unknown;",
            "11 a refusal of the app's own; 130 interrupted.",
        ]
        return page.map { Text($0) }
    }

    var json: JSON { ["manual": JSON(lines(width: nil).map(\.plain).joined(separator: "\n"))] }
}
