/// The commands for the shell itself, such as `help` and `exit`.
struct ShellCommands: CommandGroup {
    private static let commandName = Parameter.word("COMMAND", required: false, repeats: true)
    private let otherShell = Parameter.word("bash|zsh|fish")
    private let line = Parameter.option(
        "--for", "LINE", summary: "Print the completions of this line. The script uses this option.")

    let topic = "Shell"

    var commands: [Command] {
        [
            Command(
                "help", [Self.commandName], "List the commands, or explain one or a topic.", example: "help login",
                run: Self.help),
            Command("manual", [], "Print the man page.") {
                $0.show(ManualView(name: $0.shell.host.name, version: $0.shell.host.version, table: $0.shell.table))
            },
            Command(
                "completions", [otherShell, line], "Print the completion script for another shell.",
                example: "completions bash", run: completions),
            Command("clear", [], "Clear the screen.") { $0.console.clearScreen() },
            Command("exit", [], "Leave the shell.") { $0.shell.isLeaving = true },
            Command("quit", [], "Leave the shell, as exit does.") { $0.shell.isLeaving = true },
        ]
    }

    /// Runs the `help` command, and also handles `--help` on any other command.
    static func help(_ context: Context) throws {
        let table = context.shell.table
        let own = context.invocation.command.flatMap { $0.name == "help" ? nil : $0.words }
        let words = own ?? context.invocation.all(commandName)
        guard !words.isEmpty else { return context.show(HelpView(program: context.shell.host.program, table: table)) }
        let family = table.commands.filter { $0.words.starts(with: words) }
        let topic = words[0].lowercased()
        if family.isEmpty, (table.topics.map { $0.name.lowercased() } + ["options", "all"]).contains(topic) {
            return context.show(HelpView(program: context.shell.host.program, table: table, chosen: [topic]))
        }
        context.show(CommandHelpView(commands: family.isEmpty ? [try table.command(named: words)] : family))
    }

    /// Prints the completion script for bash, zsh or fish. Each script calls this program with `--for`, so those shells
    /// offer the same completions as this one.
    private func completions(_ context: Context) {
        if let line = context[line] {
            let choices = Completer(context: context).complete(String(line.drop { $0 != " " })).choices
            return context.console.output(choices.map { Text($0) })
        }
        let program = context.shell.host.program
        let script =
            switch context[otherShell] {
            case "bash":
                """
                _\(program)() {
                    local line=${COMP_LINE:0:COMP_POINT} after_equals='=[^ ]*$' choice
                    COMPREPLY=()
                    while IFS= read -r choice; do
                        # Bash takes what follows an equals sign for a word of its own.
                        [[ $line =~ $after_equals ]] && choice=${choice#*=}
                        [[ $choice == *[=/] ]] && compopt -o nospace 2>/dev/null # Bash 3.2 has no compopt.
                        [[ $choice == *[^[:alnum:]_.,:=@~/+-]* ]] && choice=$(printf %q "$choice")
                        COMPREPLY+=("$choice")
                    done <<<"$(\(program) completions bash --for "$line")"
                    [[ ${COMPREPLY[0]} ]] || COMPREPLY=()
                }
                complete -F _\(program) \(program)
                """
            case "zsh":
                """
                #compdef \(program)
                local -a choices=(${(f)"$(\(program) completions zsh --for "${words[1,CURRENT]}")"})
                compadd -S '' -- ${(M)choices:#*[=/]}
                compadd -- ${choices:#*[=/]}
                """
            default: "complete -c \(program) -f -a '(\(program) completions fish --for (commandline -cp))'"
            }
        context.console.output(script.split(separator: "\n").map { Text($0) })
    }
}
