import Foundation

extension Terminal {
    /// Only the shell's own prompt is replaced, never a question.
    package func setPrompt(_ prompt: Text) {
        guard let editor = state.value.editor, editor.isCommandLine, editor.currentPrompt != prompt else { return }
        editor.post { $0.prompt = prompt }
    }

    package func output(partOfJSON json: JSON) { write(raw: json.text, to: STDOUT_FILENO) }
}
