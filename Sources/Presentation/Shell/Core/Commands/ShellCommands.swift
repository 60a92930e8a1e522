import Domain

@MainActor
enum ShellCommands {
    /// Also answers `--help` on any command.
    static func help(_ context: Context) throws(UserMessage) {
        let own = context.invocation.command.flatMap { $0.name == "help" ? nil : $0.usage.name }
        let words = own ?? context.invocation.all("COMMAND")
        guard !words.isEmpty else { return context.show(HelpView()) }
        let family = Command.all.filter { $0.usage.name.starts(with: words) }
        let commands = family.isEmpty ? [try Command.named(words)] : family
        context.show(CommandHelpView(commands: commands, dialects: context.shell.provider.servers.dialects))
    }

    static func manual(_ context: Context) { context.show(ManualView(version: context.shell.host.version)) }

    static func exit(_ context: Context) { context.shell.isLeaving = true }

    /// Each script hands the line back to Strata, so other shells complete exactly as this one does.
    static func completions(_ context: Context) {
        if let line = context["--for"] {
            return context.terminal.output(
                context.shell.completer.complete(String(line.drop { $0 != " " })).choices.map { Text($0) })
        }
        let script =
            switch context["bash|zsh|fish"] {
            case "bash":
                """
                _strata() {
                    mapfile -t COMPREPLY < <(strata completions bash --for "${COMP_LINE:0:COMP_POINT}")
                    # Bash takes what follows an equals sign for a word of its own.
                    [[ ${COMP_LINE:0:COMP_POINT} =~ =[^\\ ]*$ ]] && COMPREPLY=("${COMPREPLY[@]#*=}")
                    [[ ${COMPREPLY[0]} == *[=/] ]] && compopt -o nospace
                    COMPREPLY=("${COMPREPLY[@]//[^[:alnum:]_.,:=@~\\/+-]/\\\\&}")
                }
                complete -F _strata strata
                """
            case "zsh":
                """
                #compdef strata
                local -a choices=(${(f)"$(strata completions zsh --for "${words[1,CURRENT]}")"})
                compadd -S '' -- ${(M)choices:#*[=/]}
                compadd -- ${choices:#*[=/]}
                """
            default: "complete -c strata -f -a '(strata completions fish --for (commandline -cp))'"
            }
        context.terminal.output(script.split(separator: "\n").map { Text($0) })
    }
}
