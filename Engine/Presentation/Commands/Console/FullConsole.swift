package import EngineDomain
import Foundation
import StrataCEdit
import StrataDomain
import StrataPresentation
package import StrataTerminal

/// The console features that the engine's commands need in addition to `Console`.
package protocol FullConsole: Console {
    /// Writes a part of a JSON document, without a line break after it.
    func output(partOfJSON: JSON)
    var height: Int { get }
    /// Whether standard input is a terminal, and not a pipe or a file.
    var readsFromTerminal: Bool { get }
    /// Reads a line of input while `choices` are shown below it. `setChoices` replaces them. `onKey` is called on
    /// another thread.
    func ask(_ prompt: Text, above choices: [Text], onKey: @escaping @Sendable (Key) -> Void) async -> Input
    func setChoices(_ lines: [Text])
    /// The number of columns that a picture may use, or nil if the console cannot draw one.
    var pictureWidth: Int? { get }
    /// Opens a file in the user's editor, and returns whether the editor exited successfully.
    func edit(fileAt path: String) async -> Bool
}

extension Context {
    var fullConsole: any FullConsole {
        guard let console = console as? any FullConsole else {
            preconditionFailure("A shell with the engine's commands needs a FullConsole.")
        }
        return console
    }
}

extension Terminal: FullConsole {
    package var height: Int { Int(terminal_size(STDERR_FILENO).ws_row) }
    package var readsFromTerminal: Bool { isatty(STDIN_FILENO) == 1 }
    package var pictureWidth: Int? { hasColour(STDOUT_FILENO) ? width : nil }

    package func output(partOfJSON json: JSON) { write(raw: json.text, to: STDOUT_FILENO) }

    package func ask(_ prompt: Text, above choices: [Text], onKey: @escaping @Sendable (Key) -> Void) async -> Input {
        let editor = makeEditor(prompt: prompt, hooks: LineEditor.Hooks(onKey: onKey))
        editor.post { $0.below = choices }
        return await read(with: editor)
    }

    package func setChoices(_ lines: [Text]) { redraw { $0.below = lines } }

    package func edit(fileAt path: String) async -> Bool {
        clearActivity()
        return await Program.run(#"eval "${EDITOR:-${VISUAL:-vi}} \"\$1\"""#, with: [path])
    }
}

extension Terminal: EngineObserver {
    package func observe(_ activity: EngineActivity) {
        switch activity {
        case .progress(let job, let done, let total): showProgress(ProgressBar(job: job, done: done, total: total).text)
        case .earlierWritePartlySaved(let errors): notice(Failure(UserMessage(.partlySaved(errors))).lines(width: nil))
        case .serverWentBack(let paths):
            notice("The server has gone back to an earlier state, as after a restore from a backup.")
            notice(
                "Its records will be read afresh. What this machine had is saved as an export: \(paths.joined(separator: " and "))"
            )
        }
    }
}
