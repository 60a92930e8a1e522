import EngineCommands
import Foundation
import StrataShellTestSupport
package import StrataTerminal

extension FakeConsole: FullConsole {
    package var height: Int { 24 }
    package var readsFromTerminal: Bool { canAsk }
    package var pictureWidth: Int? { nil }

    package func output(partOfJSON json: JSON) { output(json: json) }
    package func setChoices(_ lines: [Text]) {}
    package func ask(_ prompt: Text, above choices: [Text], onKey: @escaping @Sendable (Key) -> Void) -> Input {
        ask(prompt, offering: "")
    }

    /// The next typed line becomes the file's text.
    package func edit(fileAt path: String) -> Bool {
        guard case .line(let text) = readLine() else { return false }
        return (try? text.write(toFile: path, atomically: false, encoding: .utf8)) != nil
    }
}
