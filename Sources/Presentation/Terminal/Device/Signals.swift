import Foundation
import StrataCEdit

/// A signal handler may do next to nothing and can capture nothing, so it only writes its number here.
private let signalPipe = makePipe()

enum Signals {
    /// Calls `handle` for each of these signals, on a thread of its own where anything may be done.
    static func watch(_ numbers: [Int32], handle: @escaping @Sendable (Int32) -> Void) {
        let reading = signalPipe.reading
        numbers.forEach(forward)
        DispatchQueue(label: "signals").async {
            var number: UInt8 = 0
            while read(reading, &number, 1) == 1 { handle(Int32(number)) }
        }
    }

    /// Lets a signal do what it would have done. After a stop, this returns when the process is continued.
    static func obey(_ number: Int32) {
        signal(number, SIG_DFL)
        var only = sigset_t()
        sigemptyset(&only)
        sigaddset(&only, number)
        pthread_sigmask(SIG_UNBLOCK, &only, nil)
        raise(number)
        forward(number)
    }

    private static func forward(_ number: Int32) {
        let previous = signal(number) { number in
            var byte = UInt8(number)
            let savedErrno = errno
            _ = write(signalPipe.writing, &byte, 1)
            errno = savedErrno
        }
        // As under nohup.
        if number == SIGHUP, unsafeBitCast(previous, to: Int.self) == 1 { signal(number, SIG_IGN) }
    }
}
