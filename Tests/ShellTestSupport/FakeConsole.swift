package import StrataTerminal
import Synchronization

/// A console that types prepared lines, and keeps what is printed.
package final class FakeConsole: Console {
    package let canAsk: Bool
    package let width: Int? = nil
    private let printed = Mutex<[String]>([])
    private let typed: Mutex<[String]>

    package init(typing lines: [String], isPerson: Bool) {
        typed = Mutex(lines)
        canAsk = isPerson
    }

    /// Results, notices and prompts, in order.
    package var screen: String { printed.withLock { $0.joined(separator: "\n") } }

    package func output(_ lines: [Text]) { printed.withLock { $0 += lines.map(\.plain) } }
    package func output(json: JSON) { printed.withLock { $0.append(json.text) } }
    package func notice(_ lines: [Text]) { output(lines) }
    package func notice(json: JSON) { output(json: json) }

    package func readLine() -> Input { typed.withLock { $0.isEmpty ? .ended : .line($0.removeFirst()) } }
    package func readHidden(prompt: String) -> Input { ask(Text(prompt), offering: "") }
    package func readCommand(prompt: Text, historyPath: String, complete: @escaping @Sendable (String) -> Completion)
        -> Input
    {
        ask(prompt, offering: "")
    }
    package func ask(_ prompt: Text, offering text: String) -> Input {
        output([prompt])
        return readLine()
    }

    package func showingActivity<Value>(_ work: () async -> Value) async -> Value { await work() }
    package func configure(colour: Bool, verbose: Bool) {}
    package func clearActivity() {}
    package func clearScreen() {}
    package func setPrompt(_ prompt: Text) {}
    package func addToHistory(_ line: String, lasting: Bool) {}
}
