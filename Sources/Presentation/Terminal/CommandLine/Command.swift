/// One shell command: its name, parameters and help text, and the code that runs it. Parsing, help, Tab completion and
/// the man page are all based on these values.
public struct Command {
    package let name: String
    package let words: [String]
    package let parameters: [Parameter]
    package let summary: String
    package let detail: String
    package let example: String
    /// Terms that the command's help explains, one on each line.
    package var terms: [(word: String, meaning: String)] = []
    /// True if the user might type a secret on this command line by mistake. The arguments are then saved to the
    /// history file only if the command succeeds.
    let mayHoldSecret: Bool
    package let retryCheck: RetryCheck?
    package let run: @MainActor (Context) async throws -> Void

    /// `name` is one or two words, such as "tasks complete". `run` reports a failure by throwing an error.
    public init(
        _ name: String, _ parameters: [Parameter] = [], _ summary: String, detail: String = "", example: String? = nil,
        mayHoldSecret: Bool = false, retryCheck: RetryCheck? = nil,
        run: @escaping @MainActor (Context) async throws -> Void
    ) {
        self.name = name
        words = name.utf8.split(separator: 0x20).map { String(Substring($0)) }
        self.parameters = parameters
        self.summary = summary
        self.detail = detail
        self.example = example ?? ([name] + parameters.filter(\.isRequired).map(\.synopsis)).joined(separator: " ")
        self.mayHoldSecret = mayHoldSecret
        self.retryCheck = retryCheck
        self.run = run
    }

    var usage: String { usage(of: parameters) }

    /// The usage line for help, which lists the options separately below it.
    var usageWithoutOptions: String {
        usage(of: parameters.filter { $0.kind != .option }) + (parameters(.option).isEmpty ? "" : " [OPTIONS]")
    }

    private func usage(of parameters: [Parameter]) -> String {
        ([name] + parameters.map { $0.isRequired ? $0.synopsis : "[\($0.synopsis)]" }).joined(separator: " ")
    }

    func parameters(_ kind: Parameter.Kind) -> [Parameter] { parameters.filter { $0.kind == kind } }
}

/// Lets `retry` check whether it is still safe to repeat a command that writes.
public struct RetryCheck {
    /// Computes a value that is saved with the failure, so that `allows` can detect later changes.
    package let checksum: @MainActor (Context) -> Int?
    /// Returns false if there is nothing left to do. Throws if repeating the command could do harm.
    package let allows: @MainActor (Context, RecordedFailure) async throws -> Bool

    package init(
        checksum: @escaping @MainActor (Context) -> Int?,
        allows: @escaping @MainActor (Context, RecordedFailure) async throws -> Bool
    ) {
        self.checksum = checksum
        self.allows = allows
    }

}
