/// The shell's input and output. `Terminal` is the real implementation, and tests use a fake.
package protocol Console: Sendable {
    /// Whether a user is at a terminal and can answer questions.
    var canAsk: Bool { get }
    /// The terminal's width in columns. Nil if standard output is not a terminal.
    var width: Int? { get }
    func configure(colour: Bool, verbose: Bool)

    /// `output` writes results to standard output. `notice` writes everything else to standard error.
    func output(_ lines: [Text])
    func output(json: JSON)
    func notice(_ lines: [Text])
    func notice(json: JSON)
    /// Runs `work`, and shows a spinner or a progress bar if the work takes more than a moment.
    @MainActor func showingActivity<Value>(_ work: () async -> Value) async -> Value
    /// Erases the spinner, so that another program can write to the terminal.
    func clearActivity()
    func clearScreen()

    /// Reads a command at the shell's prompt. `complete` is called on another thread.
    func readCommand(prompt: Text, historyPath: String, complete: @escaping @Sendable (String) -> Completion) async
        -> Input
    /// If `lasting` is false, the line is not saved to the history file, and is forgotten when the shell ends.
    func addToHistory(_ line: String, lasting: Bool)

    /// Reads the answer to a question. The answer is prefilled with `text`.
    func ask(_ prompt: Text, offering text: String) async -> Input
    /// Reads an answer with Tab completion. `complete` is called on another thread. The default implementation has no
    /// completion.
    func ask(_ prompt: Text, offering text: String, complete: @escaping @Sendable (String) -> Completion) async -> Input
    func readHidden(prompt: String) async -> Input
    /// Reads a line with no prompt and no editing, for example from a pipe.
    func readLine() async -> Input

    /// Changes the command prompt while the shell is waiting for input.
    func setPrompt(_ prompt: Text)

}

extension Console {
    package func ask(_ prompt: Text, offering text: String, complete: @escaping @Sendable (String) -> Completion) async
        -> Input
    {
        await ask(prompt, offering: text)
    }
    package func notice(_ sentence: String) { notice([Text(sentence, .yellow)]) }
    package func hint(_ sentence: String) { notice([Text(sentence, .dim)]) }
}

/// The result of reading a line.
package enum Input: Equatable, Sendable {
    case line(String)
    case interrupted, ended, tooLong

    /// The maximum length of a line in bytes. The longest description fits, in any language.
    static let limit = 128 << 10
}

/// The effect of a key press on a line that is still being edited.
package enum Key: Sendable {
    case edited(String)
    case moved(rows: Int)
}
