import Foundation
import StrataCEdit
import Synchronization

/// Reads one line with libedit, which provides editing keys, history and Tab completion.
///
/// The class is `@unchecked Sendable` because only the thread that runs `read` uses the C editor. Other threads call
/// `post` to queue changes, which that thread then draws.
package final class LineEditor: @unchecked Sendable {
    /// The prompt and the other text around the line that is being edited.
    package struct Surroundings {
        var prompt: Text
        /// Lines to print once, above the prompt.
        var above = ""
        package var below: [Text] = []
        var wasResized = false
        /// True if other programs have written to the screen, so the old line must not be erased.
        var wasSuspended = false
    }

    /// Callbacks, which are called on the editor's thread.
    package struct Hooks {
        var complete: (@Sendable (String) -> Completion)?
        var onKey: (@Sendable (Key) -> Void)?

        package init(complete: (@Sendable (String) -> Completion)? = nil, onKey: (@Sendable (Key) -> Void)? = nil) {
            self.complete = complete
            self.onKey = onKey
        }
    }

    private let keyboard: Keyboard
    private let hooks: Hooks
    private let inColour: Bool
    private let streams = (input: fdopen(dup(STDIN_FILENO), "r"), output: fdopen(dup(STDERR_FILENO), "w"))
    private let editor: OpaquePointer?
    private let pending: Mutex<(surroundings: Surroundings, needsDrawing: Bool)>
    private var prompt = (drawn: strdup(""), width: 0)
    private var lastText = ""
    private var wasInterrupted = false
    private var wasTooLong = false

    init(prompt: Text, keyboard: Keyboard, history: CommandHistory?, hooks: Hooks, inColour: Bool) {
        _ = TerminalLocale.prepared
        self.keyboard = keyboard
        self.hooks = hooks
        isCommandLine = history != nil
        self.inColour = inColour
        pending = Mutex((Surroundings(prompt: prompt), false))
        editor = el_init(ProcessInfo.processInfo.processName, streams.input, streams.output, streams.output)
        el_set_owner(editor, Unmanaged.passUnretained(self).toOpaque())
        if let history { el_set_history(editor, history.lines) }
        el_set_text(editor, EL_EDITOR, "emacs")
        el_set_number(editor, EL_SIGNAL, 0)
        el_set_prompt(editor, { LineEditor.owner(of: $0)?.prompt.drawn }, 1)
        bindEditingKeys()
        el_source(editor, nil)
        // Bind these after ~/.editrc is read. That file may switch to vi mode, which removes every key binding.
        bindOwnFunctions()
        el_set_reader(editor) { editor, character in LineEditor.owner(of: editor)?.nextKey(into: character) ?? 0 }
        setPrompt(prompt)
    }

    deinit {
        free(prompt.drawn)
        for case let stream? in [streams.input, streams.output] { fclose(stream) }
    }

    package func post(_ change: (inout Surroundings) -> Void) {
        pending.withLock {
            change(&$0.surroundings)
            $0.needsDrawing = true
        }
        keyboard.wake()
    }

    let isCommandLine: Bool
    var currentPrompt: Text { pending.value.surroundings.prompt }

    /// Output that was posted too late to be printed above the prompt.
    var unprinted: String { pending.value.surroundings.above }

    /// Releases the C editor. Call this only if `read` will not be called.
    func end() { el_end(editor) }

    /// Passes a line that was read without this editor to the `onKey` hook.
    func report(_ line: String) { hooks.onKey?(.edited(line)) }

    /// Blocks until the user enters a line. The line starts with `text`. Call this only once for each editor.
    func read(startingWith text: String, keepsTypedAhead: Bool) -> Input {
        // `el_end` resets the terminal's modes. In `deinit` it could run later, and turn echo on while the user types a
        // password.
        defer {
            if keepsTypedAhead { keyboard.keepTypedAhead() }
            el_end(editor)
        }
        if !text.isEmpty { el_push(editor, Text(text).plain) }
        var count: Int32 = 0
        if let line = el_gets(editor, &count), !wasInterrupted, !wasTooLong {
            write("\u{1B}[J")
            return .line(String(String(cString: line).unicodeScalars.dropLast()))
        }
        write("\r\n\u{1B}[J")
        if wasTooLong { return .tooLong }
        return wasInterrupted ? .interrupted : .ended
    }

    private static func owner(of editor: OpaquePointer?) -> LineEditor? {
        el_get_owner(editor).map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
    }

    private func bindEditingKeys() {
        let keys = [
            "^R": "em-inc-search-prev", "^W": "ed-delete-prev-word", "\\e[3~": "ed-delete-next-char",
            "\\e[1~": "ed-move-to-beg", "\\e[4~": "ed-move-to-end", "\\e[1;5D": "ed-prev-word",
            "\\e[1;5C": "em-next-word",
        ]
        for (key, function) in keys { el_bind_key(editor, key, function) }
    }

    private func bindOwnFunctions() {
        el_add_function(editor, "complete") { editor, _ in LineEditor.owner(of: editor)?.complete() ?? 0 }
        el_add_function(editor, "paste") { editor, _ in LineEditor.owner(of: editor)?.paste() ?? 0 }
        el_bind_key(editor, "^I", "complete")
        el_bind_key(editor, "\\e[200~", "paste")
        guard hooks.onKey != nil else { return }
        el_add_function(editor, "move") { editor, key in
            LineEditor.owner(of: editor)?.hooks.onKey?(.moved(rows: key == UInt8(ascii: "A") ? -1 : 1))
            return UInt8(CC_NORM)
        }
        for arrow in ["\\e[A", "\\e[B", "\\eOA", "\\eOB"] { el_bind_key(editor, arrow, "move") }
    }

    /// libedit calls this to get the next character. The time between two keys is the only safe time to draw, so posted
    /// changes are drawn here.
    private func nextKey(into character: UnsafeMutablePointer<wchar_t>?) -> Int32 {
        if let onKey = hooks.onKey, case let text = String(line.whole), text != lastText {
            lastText = text
            onKey(.edited(text))
        }
        var decoder = mbstate_t()
        while true {
            drawChanges()
            switch keyboard.next() {
            case .woken: continue
            case .ended: return 0
            case .interrupted:
                wasInterrupted = true
                let cursor = position(after: line.beforeCursor)
                let end = position(after: line.whole)
                write(String(repeating: "\n", count: end.row - cursor.row) + "\u{1B}[\(end.column + 1)G^C")
                return -1
            // While a list of choices is shown, Esc cancels, unless it begins an escape sequence.
            case .byte(0x1B) where hooks.onKey != nil && !keyboard.hasMore:
                wasInterrupted = true
                return -1
            case .byte(let byte):
                let status = mbrtowc(character, [CChar(truncatingIfNeeded: byte)], 1, &decoder)
                if status >= 0 { return 1 }
                if status == -1 { decoder = mbstate_t() }
            }
        }
    }

    /// Inserts pasted text as a whole. No pasted line runs before the user presses Enter, and no pasted byte is treated
    /// as an editing key.
    private func paste() -> UInt8 {
        let end = Array("\u{1B}[201~".utf8)
        var bytes: [UInt8] = []
        while !bytes.suffix(end.count).elementsEqual(end) {
            switch keyboard.next() {
            case .byte(let byte): bytes.append(byte)
            case .woken: continue
            case .interrupted, .ended: return UInt8(CC_REFRESH)
            }
            // Keep reading a paste that is too long. Otherwise the rest of it would be treated as typed keys.
            if bytes.count > Input.limit + end.count {
                wasTooLong = true
                bytes = bytes.suffix(end.count)
            }
        }
        if wasTooLong { return UInt8(CC_NEWLINE) }
        let lines = String(decoding: bytes.dropLast(end.count), as: UTF8.self).split(whereSeparator: \.isNewline)
        el_insertstr(editor, lines.map { Text($0).plain }.joined(separator: isCommandLine ? "\n" : " "))
        return UInt8(CC_REFRESH)
    }

    private func complete() -> UInt8 {
        guard let completion = hooks.complete?(String(line.beforeCursor)) else { return UInt8(CC_NORM) }
        if !completion.insertion.isEmpty {
            el_insertstr(editor, completion.insertion)
            return UInt8(CC_REFRESH)
        }
        let choices = completion.shownChoices.prefix(100).joined(separator: "  ")
        if !choices.isEmpty {
            post {
                $0.above += Text.wrapping(choices, to: columns, .dim).map { $0.rendered(inColour: inColour) + "\n" }
                    .joined()
            }
        }
        return UInt8(choices.isEmpty ? CC_REFRESH_BEEP : CC_NORM)
    }

    /// Erases the screen from the prompt's first row down, prints the lines above and below the prompt, and asks
    /// libedit to redraw the line.
    private func drawChanges() {
        let changes: Surroundings? = pending.withLock { pending in
            defer {
                pending = (Surroundings(prompt: pending.surroundings.prompt, below: pending.surroundings.below), false)
            }
            return pending.needsDrawing ? pending.surroundings : nil
        }
        guard let changes else { return }
        if changes.wasResized { el_resize(editor) }
        var output = up(changes.wasSuspended ? 0 : position(after: line.beforeCursor).row) + "\u{1B}[J" + changes.above
        setPrompt(changes.prompt)
        if !changes.below.isEmpty {
            let gap = Array(repeating: "", count: position(after: line.whole).row)
            let rows = gap + changes.below.map { $0.truncated(to: columns - 1).rendered(inColour: inColour) }
            output += rows.map { "\r\n" + $0 }.joined() + up(rows.count)
        }
        write(output)
        el_redraw(editor)
    }

    private var line: (beforeCursor: String.UnicodeScalarView, whole: String.UnicodeScalarView) {
        guard let info = el_wline(editor)?.pointee, let start = info.buffer else { return (.init(), .init()) }
        func scalars(_ count: Int) -> String.UnicodeScalarView {
            .init(UnsafeBufferPointer(start: start, count: count).compactMap { Unicode.Scalar(UInt32(bitPattern: $0)) })
        }
        return (scalars(info.cursor - start), scalars(info.lastchar - start))
    }

    private func position(after text: String.UnicodeScalarView) -> (row: Int, column: Int) {
        let columns = columns
        var (row, column) = prompt.width.quotientAndRemainder(dividingBy: columns)
        func startRow() {
            row += 1
            column = 0
        }
        for scalar in text {
            if scalar == "\n" || column + scalar.displayWidth > columns { startRow() }
            if scalar != "\n" { column += scalar.displayWidth }
            if column == columns { startRow() }
        }
        return (row, column)
    }

    private var columns: Int { Terminal.columns(of: STDERR_FILENO) ?? 80 }
    private func up(_ rows: Int) -> String { "\r" + (rows > 0 ? "\u{1B}[\(rows)A" : "") }

    private func setPrompt(_ text: Text) {
        free(prompt.drawn)
        prompt = (strdup(text.rendered(inColour: inColour, fence: "\u{1}")), text.width)
    }

    private func write(_ text: String) {
        guard let output = streams.output else { return }
        fputs(text, output)
        fflush(output)
    }
}
