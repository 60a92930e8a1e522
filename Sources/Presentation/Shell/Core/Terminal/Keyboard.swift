import CEdit
import Foundation
import Synchronization

/// A pipe that no other program inherits.
func makePipe() -> (reading: Int32, writing: Int32) {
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

    func wake() { _ = write(bell.writing, [0], 1) }

    /// Whether a key follows at once, as the rest of an escape sequence does.
    var hasMore: Bool { wait_for_input(STDIN_FILENO, STDIN_FILENO, 50) > 0 }

    func next() -> Event {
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
    func run(_ read: @escaping @Sendable () -> Input) async -> Input {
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
