import Foundation
import StrataCEdit

/// The lines that the arrows and Ctrl-R go through. It is `@unchecked Sendable` because it wraps a C list, which
/// is added to only while no line is being edited.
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

    /// A line that is to last joins the file as it is now, so that several shells keep each other's lines.
    func add(_ line: String, lasting: Bool) {
        history_text(lines, H_ENTER, line)
        guard lasting else { return }
        // History is a convenience, so a folder that cannot be written only means that it does not last.
        try? FileManager.default.createDirectory(
            at: URL(filePath: path).deletingLastPathComponent(), withIntermediateDirectories: true)
        let lock = open(path + ".lock", O_RDWR | O_CREAT | O_CLOEXEC, 0o600)
        defer { close(lock) }
        guard flock(lock, LOCK_EX) == 0 else { return }
        let stored = CommandHistory(path: path)
        stored.add(line, lasting: false)
        // libedit empties a file before it writes it, and does not report a full disk. So it writes another file,
        // which takes this one's place only if it reads back whole.
        history_text(stored.lines, H_SAVE, path + ".new")
        if CommandHistory(path: path + ".new").count == stored.count { rename(path + ".new", path) }
    }

    private var count: Int32 { history_count(lines) }
}
