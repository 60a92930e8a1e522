/// One entry of the command table, which drives parsing, help, completion and the man page.
public struct Command {
    package let name: String
    package let words: [String]
    package let parameters: [Parameter]
    package let summary: String
    package let detail: String
    package let example: String
    /// Words that help explains, each in a line.
    package var terms: [(word: String, meaning: String)] = []
    /// Whether a secret may have been typed on its line by mistake. Such a line is kept only if it succeeds.
    let mayHoldSecret: Bool
    package let retryCheck: RetryCheck?
    package let run: @MainActor (Context) async throws -> Void

    /// `name` is one or two words, such as "tasks complete". `run` throws to fail.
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

    /// For help, which lists the options below this line.
    var usageWithoutOptions: String {
        usage(of: parameters.filter { $0.kind != .option }) + (parameters(.option).isEmpty ? "" : " [OPTIONS]")
    }

    private func usage(of parameters: [Parameter]) -> String {
        ([name] + parameters.map { $0.isRequired ? $0.synopsis : "[\($0.synopsis)]" }).joined(separator: " ")
    }

    func parameters(_ kind: Parameter.Kind) -> [Parameter] { parameters.filter { $0.kind == kind } }
}

/// How `retry` finds out whether a command that writes can still be run again.
public struct RetryCheck {
    /// Something to keep with the failure, to compare with later.
    package let checksum: @MainActor (Context) -> Int?
    /// Returns false if there is nothing left to do, and throws if a repeat could do harm.
    package let allows: @MainActor (Context, RecordedFailure) async throws -> Bool

    package init(
        checksum: @escaping @MainActor (Context) -> Int?,
        allows: @escaping @MainActor (Context, RecordedFailure) async throws -> Bool
    ) {
        self.checksum = checksum
        self.allows = allows
    }

}
