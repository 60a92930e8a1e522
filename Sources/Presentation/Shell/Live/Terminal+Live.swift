import CEdit
import Foundation

extension Terminal {
    package var height: Int { Int(terminal_size(STDERR_FILENO).ws_row) }

    package func ask(_ prompt: Text, above choices: [Text], onKey: @escaping @Sendable (Key) -> Void) async -> Input {
        let editor = makeEditor(prompt: prompt, hooks: LineEditor.Hooks(onKey: onKey))
        editor.post { $0.below = choices }
        return await read(with: editor)
    }

    package func setChoices(_ lines: [Text]) { redraw { $0.below = lines } }
}
