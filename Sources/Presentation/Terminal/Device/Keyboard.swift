import Foundation
import StrataCEdit
import Synchronization

/// Creates a pipe that child processes do not inherit.
package func makePipe() -> (reading: Int32, writing: Int32) {
    var ends: [Int32] = [-1, -1]
    pipe(&ends)
    for end in ends { _ = fcntl(end, F_SETFD, FD_CLOEXEC) }
    return (ends[0], ends[1])
}

/// Reads standard input without buffering, so that the input after a line is left for the next reader. Another thread
/// can wake a read that is blocked.
final class Keyboard: Sendable {
    enum Event {
        case byte(UInt8)
        case woken, interrupted, ended
    }

    private let wakePipe = makePipe()
    private let isInterrupted = Mutex(false)
    /// The keys that were typed while a command ran, and whether the current read may use them.
    private let typedAhead = Mutex<(bytes: ArraySlice<UInt8>, isOffered: Bool)>(([], false))

    /// Saves the keys that were typed ahead for the next command line. Otherwise libedit would discard them when it
    /// resets the terminal, or a question that the user has not seen yet would take them as its answer.
    func keepTypedAhead() {
        var modes = termios()
        tcgetattr(STDIN_FILENO, &modes)
        // Turn off canonical (line-by-line) mode, so that a line can be read before Enter is pressed.
        var raw = modes
        raw.c_lflag &= ~tcflag_t(ICANON)
        tcsetattr(STDIN_FILENO, TCSANOW, &raw)
        defer { tcsetattr(STDIN_FILENO, TCSANOW, &modes) }
        var bytes = [UInt8](repeating: 0, count: 4_096)
        while wait_for_input(STDIN_FILENO, STDIN_FILENO, 0) > 0,
            case let count = read(STDIN_FILENO, &bytes, bytes.count), count > 0
        {
            // Canonical mode stored each Ctrl-D as 0, so change it back to 4.
            typedAhead.withLock { $0.bytes += bytes[..<count].map { $0 == 0 ? 4 : $0 } }
        }
    }

    /// Called for Ctrl-C, which also cancels the keys that were typed ahead.
    func dropTypedAhead() { typedAhead.withLock { $0.bytes = [] } }

    func wake() { _ = write(wakePipe.writing, [0], 1) }

    /// Whether another byte arrives immediately, as it does inside an escape sequence.
    var hasMore: Bool { wait_for_input(STDIN_FILENO, STDIN_FILENO, 50) > 0 }

    func next() -> Event {
        if let byte = typedAhead.withLock({ $0.isOffered ? $0.bytes.popFirst() : nil }) { return .byte(byte) }
        var bytes = [UInt8](repeating: 0, count: 256)
        while !isInterrupted.value {
            let ready = wait_for_input(wakePipe.reading, STDIN_FILENO, -1)
            guard ready > 0 else { continue }
            if ready == 1 {
                return read(wakePipe.reading, &bytes, bytes.count) > 0 && isInterrupted.value ? .interrupted : .woken
            }
            let count = read(STDIN_FILENO, &bytes, 1)
            if count >= 0 || errno != EINTR && errno != EAGAIN { return count == 1 ? .byte(bytes[0]) : .ended }
        }
        return .interrupted
    }

    /// Reads up to the next line feed. Only the terminal's own basic line editing is available.
    func readLine() -> Input {
        var bytes: [UInt8] = []
        while true {
            switch next() {
            case .woken: continue
            case .interrupted: return .interrupted
            case .ended where bytes.isEmpty: return .ended
            case .ended, .byte(0x0A):
                return .line(String(decoding: bytes.dropLast(bytes.last == 0x0D ? 1 : 0), as: UTF8.self))
            case .byte where bytes.count == Input.limit: return .tooLong
            case .byte(let byte): bytes.append(byte)
            }
        }
    }

    /// Runs a blocking read on another thread, so that the main actor is not blocked. Cancelling the task interrupts
    /// the read.
    func run(withTypedAhead: Bool = false, _ read: @escaping @Sendable () -> Input) async -> Input {
        typedAhead.withLock { $0.isOffered = withTypedAhead }
        isInterrupted.withLock { $0 = false }
        return await withTaskCancellationHandler {
            await withCheckedContinuation { reading in
                DispatchQueue(label: "keyboard").async { reading.resume(returning: read()) }
            }
        } onCancel: {
            isInterrupted.withLock { $0 = true }
            wake()
        }
    }
}

extension Mutex where Value: Sendable {
    var value: Value { withLock { $0 } }
}
