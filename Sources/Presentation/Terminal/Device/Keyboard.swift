import Foundation
import StrataCEdit
import Synchronization

/// A pipe that no other program inherits.
package func makePipe() -> (reading: Int32, writing: Int32) {
    var ends: [Int32] = [-1, -1]
    pipe(&ends)
    for end in ends { _ = fcntl(end, F_SETFD, FD_CLOEXEC) }
    return (ends[0], ends[1])
}

/// Standard input, read with no buffer, so that what follows a line is left for whoever reads next.
/// Another thread can wake the reader.
final class Keyboard: Sendable {
    enum Event {
        case byte(UInt8)
        case woken, interrupted, ended
    }

    private let bell = makePipe()
    private let isInterrupted = Mutex(false)
    /// What was typed while a command ran, and whether the present read may have it.
    private let typedAhead = Mutex<(bytes: ArraySlice<UInt8>, isOffered: Bool)>(([], false))

    /// Takes what has been typed so far, and keeps it for the next command line. libedit would drop it as it resets
    /// the terminal, and a question that has not been shown must not take it for its answer.
    func keepTypedAhead() {
        var modes = termios()
        tcgetattr(STDIN_FILENO, &modes)
        // A line that lacks its Enter can be read only outside the canonical mode.
        var raw = modes
        raw.c_lflag &= ~tcflag_t(ICANON)
        tcsetattr(STDIN_FILENO, TCSANOW, &raw)
        defer { tcsetattr(STDIN_FILENO, TCSANOW, &modes) }
        var bytes = [UInt8](repeating: 0, count: 4_096)
        while wait_for_input(STDIN_FILENO, STDIN_FILENO, 0) > 0,
            case let count = read(STDIN_FILENO, &bytes, bytes.count), count > 0
        {
            // The canonical mode has turned each Ctrl-D into a zero.
            typedAhead.withLock { $0.bytes += bytes[..<count].map { $0 == 0 ? 4 : $0 } }
        }
    }

    /// Ctrl-C means that what was typed ahead is not wanted either.
    func dropTypedAhead() { typedAhead.withLock { $0.bytes = [] } }

    func wake() { _ = write(bell.writing, [0], 1) }

    /// Whether a key follows at once, as the rest of an escape sequence does.
    var hasMore: Bool { wait_for_input(STDIN_FILENO, STDIN_FILENO, 50) > 0 }

    func next() -> Event {
        if let byte = typedAhead.withLock({ $0.isOffered ? $0.bytes.popFirst() : nil }) { return .byte(byte) }
        var bytes = [UInt8](repeating: 0, count: 256)
        while !isInterrupted.value {
            let ready = wait_for_input(bell.reading, STDIN_FILENO, -1)
            guard ready > 0 else { continue }
            if ready == 1 {
                return read(bell.reading, &bytes, bytes.count) > 0 && isInterrupted.value ? .interrupted : .woken
            }
            let count = read(STDIN_FILENO, &bytes, 1)
            if count >= 0 || errno != EINTR && errno != EAGAIN { return count == 1 ? .byte(bytes[0]) : .ended }
        }
        return .interrupted
    }

    /// Reads up to a line feed, with no editing but the terminal driver's.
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

    /// Runs a blocking read on another thread, so that the main actor goes on. Cancelling the task interrupts it.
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
