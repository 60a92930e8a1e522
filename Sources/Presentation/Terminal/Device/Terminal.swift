import Foundation
import StrataCEdit
package import StrataDomain
import StrataPresentation
import Synchronization

/// The real `Console`, which uses standard input, output and error. Any thread may write to it. Each line is printed
/// whole, above the prompt or the progress bar.
package final class Terminal: Console, ActivityObserver {
    struct State {
        var wantsColour = true
        var isVerbose = false
        var editor: LineEditor?
        var history: CommandHistory?
        var activity = ActivityLine()
        var isActivityDrawn = false
        /// The original terminal modes, which must be restored. Nil while the modes are unchanged.
        var savedModes: termios?
    }

    package let canAsk = isatty(STDIN_FILENO) == 1 && isatty(STDERR_FILENO) == 1
    let state = Mutex(State())
    let keyboard = Keyboard()
    /// True for a terminal that does not support escape sequences (`TERM=dumb`).
    let isDumb: Bool
    private let allowsColour: Bool
    private let drawsActivity: Bool

    package init(environment: [String: String]) {
        isDumb = environment["TERM"] == "dumb"
        allowsColour = !isDumb && environment["NO_COLOR", default: ""].isEmpty
        drawsActivity = !isDumb && isatty(STDERR_FILENO) == 1
    }

    static func columns(of descriptor: Int32) -> Int? {
        guard isatty(descriptor) == 1 else { return nil }
        let columns = Int(terminal_size(descriptor).ws_col)
        return columns > 0 ? columns : 80
    }

    package var width: Int? { Self.columns(of: STDOUT_FILENO) }

    package func hasColour(_ descriptor: Int32) -> Bool {
        allowsColour && state.value.wantsColour && isatty(descriptor) == 1
    }

    package func configure(colour: Bool, verbose: Bool) {
        state.withLock {
            $0.wantsColour = colour
            $0.isVerbose = verbose
        }
    }

    package func output(_ lines: [Text]) { write(lines, to: STDOUT_FILENO) }
    package func output(json: JSON) { write(raw: json.text + "\n", to: STDOUT_FILENO) }
    package func notice(json: JSON) { write(raw: json.text + "\n", to: STDERR_FILENO) }
    package func notice(_ lines: [Text]) { write(lines, to: STDERR_FILENO) }

    package func log(_ line: String) {
        if state.value.isVerbose { notice([Text(line, .dim)]) }
    }

    package func observe(_ activity: Activity) {
        let isNew = state.withLock { $0.activity.update(with: activity) }
        guard isNew, case .waitingToRetry(let cause, let delay, let attempt, let attempts) = activity else { return }
        let count = attempts.map { " (\(attempt) of \($0))" } ?? ""
        notice([Text("\(UserMessage(cause).text) Trying again in \(delay.displayText)\(count)", .dim)])
    }

    /// Shows `text` next to the spinner until the command ends.
    package func showProgress(_ text: Text) { state.withLock { $0.activity.progress = text } }

    @MainActor package func showingActivity<Value>(_ work: () async -> Value) async -> Value {
        guard drawsActivity else { return await work() }
        state.withLock { $0.activity = ActivityLine() }
        let drawing = Task.detached { [self] in
            var pause = 250
            while (try? await Task.sleep(for: .milliseconds(pause))) != nil {
                drawActivity()
                pause = 100
            }
        }
        let value = await work()
        drawing.cancel()
        await drawing.value
        clearActivity()
        return value
    }

    package func clearActivity() {
        state.withLock { $0.activity = ActivityLine() }
        write(raw: "", to: STDERR_FILENO)
    }

    package func clearScreen() {
        if drawsActivity { write(raw: "\u{1B}[H\u{1B}[2J", to: STDERR_FILENO) }
    }

    /// Writes text without escaping it. The caller must already have replaced untrusted control characters.
    package func write(raw text: String, to descriptor: Int32) {
        let failure: Int32? = state.withLock { state in
            if let editor = state.editor, isatty(descriptor) == 1 {
                editor.post { $0.above += text }
                return nil
            }
            if state.isActivityDrawn { Self.send("\r\u{1B}[K", to: STDERR_FILENO) }
            state.isActivityDrawn = false
            return Self.send(text, to: descriptor)
        }
        guard let failure, descriptor == STDOUT_FILENO else { return }
        if failure == EPIPE { exit(128 + SIGPIPE) }
        notice(
            Failure(UserMessage(.storage(failure == ENOSPC ? .full : .other, path: "standard output"))).lines(
                width: nil))
        exit(1)
    }

    /// Exits without running the C library's exit handlers. They would shut down OpenSSL while other threads still use
    /// it.
    package func exit(_ status: Int32) -> Never {
        restoreModes()
        _exit(status)
    }

    /// Returns `errno` if the write failed, and nil otherwise.
    @discardableResult
    static func send(_ text: String, to descriptor: Int32) -> Int32? {
        var rest = Array(text.utf8)[...]
        while !rest.isEmpty {
            let count = rest.withUnsafeBytes { Foundation.write(descriptor, $0.baseAddress, $0.count) }
            if count < 0, errno != EINTR, errno != EAGAIN { return errno }
            rest = rest.dropFirst(max(0, count))
        }
        return nil
    }

    private func write(_ lines: [Text], to descriptor: Int32) {
        let inColour = hasColour(descriptor)
        // Wrap the lines here, because a terminal would break a long line in the middle of a word.
        let lines = Self.columns(of: descriptor).map { columns in lines.flatMap { $0.wrapped(to: columns) } } ?? lines
        write(raw: lines.map { $0.rendered(inColour: inColour) + "\n" }.joined(), to: descriptor)
    }

    private func drawActivity() {
        let inColour = hasColour(STDERR_FILENO)
        state.withLock { state in
            guard state.savedModes == nil, let line = state.activity.nextFrame() else { return }
            let fitted = line.truncated(to: Self.columns(of: STDERR_FILENO).map { $0 - 1 })
            Self.send("\r" + fitted.rendered(inColour: inColour) + "\u{1B}[K", to: STDERR_FILENO)
            state.isActivityDrawn = true
        }
    }
}
