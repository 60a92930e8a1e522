/// Where the shell reads and writes. `Terminal` is the real one, with libedit; tests have a fake.
package protocol Console: Sendable {
    /// Whether there is a person to put questions to.
    var canAsk: Bool { get }
    /// Nil when results do not go to a terminal.
    var width: Int? { get }
    func configure(colour: Bool, verbose: Bool)

    /// Results go to standard output, and everything else to standard error.
    func output(_ lines: [Text])
    func output(json: JSON)
    func notice(_ lines: [Text])
    func notice(json: JSON)
    /// Shows a spinner or a bar while `work` runs, once it has taken long enough to need one.
    @MainActor func showingActivity<Value>(_ work: () async -> Value) async -> Value
    /// Clears the way for another program that writes to the terminal.
    func clearActivity()
    func clearScreen()

    /// Reads at the shell's own prompt. `complete` is called on another thread.
    func readCommand(prompt: Text, historyPath: String, complete: @escaping @Sendable (String) -> Completion) async
        -> Input
    /// A line that is not `lasting` is forgotten when the shell ends.
    func addToHistory(_ line: String, lasting: Bool)

    /// Reads an answer, which starts as `text`.
    func ask(_ prompt: Text, offering text: String) async -> Input
    /// As `ask`, with Tab. `complete` is called on another thread. The default has no Tab.
    func ask(_ prompt: Text, offering text: String, complete: @escaping @Sendable (String) -> Completion) async -> Input
    func readHidden(prompt: String) async -> Input
    /// Reads a line with no prompt and no editing, as from a pipe.
    func readLine() async -> Input

    /// Changes the shell's own prompt while it waits.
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

/// How a request for a line ended.
package enum Input: Equatable, Sendable {
    case line(String)
    case interrupted, ended, tooLong

    /// Room for the longest description, in any script.
    static let limit = 128 << 10
}

/// What a key did to a line that is still being typed.
package enum Key: Sendable {
    case edited(String)
    case moved(rows: Int)
}
