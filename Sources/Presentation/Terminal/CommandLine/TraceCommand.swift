import StrataDomain

/// Declares the `trace` command for help and Tab completion. The shell itself runs the traced command, through
/// `TracedLine`, because a `Parameter` cannot hold a whole command line.
struct TraceCommand: CommandGroup {
    let topic = "Learning"

    var commands: [Command] {
        [
            Command(
                "trace", [.code, .word("COMMAND", repeats: true)],
                "Run a command, and show its path through the layers.",
                detail:
                    "With --json, the steps follow the command's own JSON.",
                example: "trace whoami"
            ) { throw $0.invocation.misuse("COMMAND is missing.") }
        ]
    }
}

/// A command line that consists of `trace` followed by another command.
struct TracedLine {
    /// The command to trace, with all of its options except `--code`.
    let words: [String]
    let showsCode: Bool

    init?(_ line: [String], in table: CommandTable) {
        let (name, rest) = Invocation.splitName(from: line, among: table.options)
        guard name.first == "trace" else { return nil }
        let all = rest.before + name.drop { $0 == "trace" } + rest.after
        let end = all.firstIndex(of: "--") ?? all.count
        words = all[..<end].filter { $0 != Parameter.code.name } + all[end...]
        showsCode = words.count < all.count
        if Invocation.splitName(from: words, among: table.options).name.isEmpty { return nil }
    }
}

extension Shell {
    /// Runs the traced command and shows its steps. Returns the exit status of that command.
    func execute(_ line: TracedLine) async -> Int32 {
        let trace = Trace()
        let status = await Trace.$current.withValue(trace) { await execute(line.words) }
        guard let invocation = try? Invocation(line.words, in: table) else { return status }
        Context(invocation, in: self).show(
            TraceView(steps: trace.steps, leftOut: trace.leftOut, showsCode: line.showsCode))
        return status
    }
}

extension Parameter {
    static let code = option("--code", summary: "Print the source code of each step, if it is available.")
}
