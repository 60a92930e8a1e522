import Foundation
import Synchronization

// Reads input from the terminal, and restores the terminal's modes however the read ends, including by a signal.
extension Terminal {
    private static let bracketedPaste = (on: "\u{1B}[?2004h", off: "\u{1B}[?2004l")

    package func readCommand(prompt: Text, historyPath: String, complete: @escaping @Sendable (String) -> Completion)
        async -> Input
    {
        let history = state.value.history ?? CommandHistory(path: historyPath)
        state.withLock { $0.history = history }
        return await read(with: makeEditor(prompt: prompt, history: history, hooks: .init(complete: complete)))
    }

    package func addToHistory(_ line: String, lasting: Bool) { state.value.history?.add(line, lasting: lasting) }

    package func ask(_ prompt: Text, offering text: String) async -> Input {
        await read(with: makeEditor(prompt: prompt), startingWith: text)
    }

    package func ask(_ prompt: Text, offering text: String, complete: @escaping @Sendable (String) -> Completion) async
        -> Input
    {
        await read(with: makeEditor(prompt: prompt, hooks: .init(complete: complete)), startingWith: text)
    }

    /// Setting up libedit changes the terminal's modes, so they are saved first. `read(with:)` restores them.
    package func makeEditor(prompt: Text, history: CommandHistory? = nil, hooks: LineEditor.Hooks = .init())
        -> LineEditor
    {
        saveModes()
        return LineEditor(
            prompt: prompt, keyboard: keyboard, history: history, hooks: hooks, inColour: hasColour(STDERR_FILENO))
    }

    package func read(with editor: LineEditor, startingWith text: String = "") async -> Input {
        if isDumb { return await readWithoutEditing(in: editor, offering: text) }
        state.withLock { $0.editor = editor }
        Self.send(Self.bracketedPaste.on, to: STDERR_FILENO)
        let input = await keyboard.run(withTypedAhead: editor.isCommandLine) { [hasPrompt] in
            editor.read(startingWith: text, keepsTypedAhead: hasPrompt)
        }
        restoreModes()
        state.withLock {
            $0.editor = nil
            $0.savedModes = nil
        }
        write(raw: editor.unprinted, to: STDERR_FILENO)
        return input
    }

    /// Reads a line without libedit, for a terminal that has no escape sequences. The line cannot be prefilled, so
    /// `text` is shown in brackets and is used if the answer is empty.
    private func readWithoutEditing(in editor: LineEditor, offering text: String) async -> Input {
        editor.end()
        restoreModes()
        state.withLock { $0.savedModes = nil }
        Self.send(editor.currentPrompt.plain + (text.isEmpty ? "" : "[\(Text(text).plain)] "), to: STDERR_FILENO)
        let input = await keyboard.run(withTypedAhead: editor.isCommandLine) { [keyboard] in keyboard.readLine() }
        guard case .line(let line) = input else {
            Self.send("\n", to: STDERR_FILENO)
            return input
        }
        let answer = line.isEmpty ? text : line
        editor.report(answer)
        return .line(answer)
    }

    /// Whether this is the interactive shell. A single command must not consume keys that were typed ahead, because
    /// they are meant for the shell that started the program.
    private var hasPrompt: Bool { state.value.history != nil }

    /// Replaces the command prompt. The prompt of a question is never replaced.
    package func setPrompt(_ prompt: Text) {
        guard let editor = state.value.editor, editor.isCommandLine, editor.currentPrompt != prompt else { return }
        editor.post { $0.prompt = prompt }
    }

    /// Changes the text around the line that is being edited. Does nothing if no line is being edited.
    package func redraw(_ change: (inout LineEditor.Surroundings) -> Void) { state.value.editor?.post(change) }

    /// Reads a line without libedit, so that the text is neither shown nor kept in the history.
    package func readHidden(prompt: String) async -> Input {
        var modes = saveModes()
        modes.c_lflag &= ~tcflag_t(ECHO)
        tcsetattr(STDIN_FILENO, TCSANOW, &modes)
        Self.send(Text(prompt).plain, to: STDERR_FILENO)
        let input = await readLine()
        restoreModes()
        state.withLock { $0.savedModes = nil }
        Self.send("\n", to: STDERR_FILENO)
        return input
    }

    package func readLine() async -> Input { await keyboard.run { [keyboard] in keyboard.readLine() } }

    /// Installs the signal handlers. Ctrl-C calls `interrupt`. SIGTERM and SIGHUP first give `prepareToEnd` up to ten
    /// seconds. Signals that end or suspend the process restore the terminal's modes before they take effect.
    package func handleSignals(
        interrupt: @escaping @Sendable () -> Void, prepareToEnd: @escaping @Sendable () async -> Void
    ) {
        signal(SIGPIPE, SIG_IGN)
        signal(SIGXFSZ, SIG_IGN)
        Signals.watch([SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGWINCH]) { [self] number in
            switch number {
            case SIGWINCH: redraw { $0.wasResized = true }
            case SIGINT:
                // The terminal has echoed ^C. Treat it like a spinner line, so that the next output erases it.
                state.withLock { $0.isActivityDrawn = $0.savedModes == nil && canAsk && !isDumb }
                keyboard.dropTypedAhead()
                interrupt()
            case SIGTERM, SIGHUP:
                let prepared = DispatchSemaphore(value: 0)
                Task {
                    await prepareToEnd()
                    prepared.signal()
                }
                _ = prepared.wait(timeout: .now() + 10)
                leave(for: number)
            default: leave(for: number)
            }
        }
    }

    func restoreModes() {
        guard var modes = state.value.savedModes else { return }
        tcsetattr(STDIN_FILENO, TCSANOW, &modes)
        if state.value.editor != nil { Self.send(Self.bracketedPaste.off, to: STDERR_FILENO) }
    }

    private func leave(for signal: Int32) {
        var current = termios()
        tcgetattr(STDIN_FILENO, &current)
        restoreModes()
        Signals.obey(signal)
        guard state.value.savedModes != nil else { return }
        tcsetattr(STDIN_FILENO, TCSANOW, &current)
        if state.value.editor != nil { Self.send(Self.bracketedPaste.on, to: STDERR_FILENO) }
        redraw {
            $0.wasSuspended = true
            $0.wasResized = true
        }
    }

    @discardableResult
    private func saveModes() -> termios {
        clearActivity()
        if hasPrompt { keyboard.keepTypedAhead() }
        var modes = termios()
        tcgetattr(STDIN_FILENO, &modes)
        state.withLock { [modes] in $0.savedModes = modes }
        return modes
    }
}
