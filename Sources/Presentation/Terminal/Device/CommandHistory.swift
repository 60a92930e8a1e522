import Foundation
import StrataCEdit

/// The command history that the arrow keys and Ctrl-R search. The class is `@unchecked Sendable` because it wraps a C
/// list. That is safe because lines are added only while no line is being edited.
package final class CommandHistory: @unchecked Sendable {
    let lines: OpaquePointer?
    private let path: String

    init(path: String) {
        _ = TerminalLocale.prepared
        self.path = path
        lines = history_init()
        history_number(lines, H_SETSIZE, 1_000)
        history_number(lines, H_SETUNIQUE, 1)
        history_text(lines, H_LOAD, path)
    }

    deinit { history_end(lines) }

    /// Adds a line to the history. If `lasting` is true, also reads the history file again and appends the line to it,
    /// so that several shells do not overwrite each other's lines.
    func add(_ line: String, lasting: Bool) {
        history_text(lines, H_ENTER, line)
        guard lasting else { return }
        // History is only a convenience. If the folder cannot be written, the line is just not saved.
        try? FileManager.default.createDirectory(
            at: URL(filePath: path).deletingLastPathComponent(), withIntermediateDirectories: true)
        let lock = open(path + ".lock", O_RDWR | O_CREAT | O_CLOEXEC, 0o600)
        defer { close(lock) }
        guard flock(lock, LOCK_EX) == 0 else { return }
        let stored = CommandHistory(path: path)
        stored.add(line, lasting: false)
        // libedit empties a file before writing it, and does not report a full disk. So save to a new file, and replace
        // the old file only if the new one can be read back completely.
        history_text(stored.lines, H_SAVE, path + ".new")
        if CommandHistory(path: path + ".new").count == stored.count { rename(path + ".new", path) }
    }

    private var count: Int32 { history_count(lines) }
}
