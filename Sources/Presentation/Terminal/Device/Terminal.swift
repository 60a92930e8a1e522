import Foundation
import StrataCEdit
package import StrataDomain
import StrataPresentation
import Synchronization

/// The three standard streams. Any thread may write: a line goes above the prompt or the progress bar, whole.
package final class Terminal: Console, ActivityObserver {
    struct State {
        var wantsColour = true
        var isVerbose = false
        var editor: LineEditor?
        var history: CommandHistory?
        var activity = ActivityLine()
        var isActivityDrawn = false
        /// The modes to go back to, while they are changed.
        var savedModes: termios?
    }

    /// Whether there is a person to put questions to.
    package let canAsk = isatty(STDIN_FILENO) == 1 && isatty(STDERR_FILENO) == 1
    let state = Mutex(State())
    let keyboard = Keyboard()
    /// Set for a terminal that understands no escape sequences.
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

    /// Nil when results do not go to a terminal.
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
        let isNews = state.withLock { $0.activity.update(with: activity) }
        guard isNews, case .waitingToRetry(let cause, let delay, let attempt, let attempts) = activity else { return }
        let count = attempts.map { " (\(attempt) of \($0))" } ?? ""
        notice([Text("\(UserMessage(cause).text) Trying again in \(delay.displayText)\(count)", .dim)])
    }

    /// Puts a text beside the spinner, until the command ends.
    package func showProgress(_ text: Text) { state.withLock { $0.activity.progress = text } }

    /// Shows a spinner or a bar while `work` runs, once it has taken long enough to need one.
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

    /// Clears the way for something else that writes to the terminal.
    package func clearActivity() {
        state.withLock { $0.activity = ActivityLine() }
        write(raw: "", to: STDERR_FILENO)
    }

    package func clearScreen() {
        if drawsActivity { write(raw: "\u{1B}[H\u{1B}[2J", to: STDERR_FILENO) }
    }

    /// For text that has been made safe already.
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

    /// Skips the C library's exit handlers, which would pull OpenSSL from under threads that are still running.
    package func exit(_ status: Int32) -> Never {
        restoreModes()
        _exit(status)
    }

    /// Returns the error number if the write failed.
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
        // A terminal would break a long line in the middle of a word.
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
