import StrataDomain

/// `trace`, for help and Tab. The shell runs the command that follows it, since no parameter could hold that.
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

/// A line that begins with `trace`, and goes on with another command.
struct TracedLine {
    /// That command, with every option but `--code`.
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
    /// Returns the command's own exit status.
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
