import Foundation
import StrataCEdit

/// A signal handler can safely call very few functions and cannot capture values, so it only writes the signal's number
/// to this pipe.
private let signalPipe = makePipe()

/// Delivers Unix signals, such as the one for Ctrl-C, to ordinary Swift code.
enum Signals {
    /// Calls `handle` for each of these signals. The call is made on a separate thread, where the limits of a signal
    /// handler do not apply.
    static func watch(_ numbers: [Int32], handle: @escaping @Sendable (Int32) -> Void) {
        let reading = signalPipe.reading
        numbers.forEach(forward)
        DispatchQueue(label: "signals").async {
            var number: UInt8 = 0
            while read(reading, &number, 1) == 1 { handle(Int32(number)) }
        }
    }

    /// Performs the signal's default action, such as ending or suspending the process. If the process is suspended,
    /// this method returns when it is resumed.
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
        // If SIGHUP was already ignored (`SIG_IGN` is 1), as it is under `nohup`, keep ignoring it.
        if number == SIGHUP, unsafeBitCast(previous, to: Int.self) == 1 { signal(number, SIG_IGN) }
    }
}
