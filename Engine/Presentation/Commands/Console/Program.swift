import Foundation
import StrataCEdit
import StrataTerminal

/// Runs another program on this process's terminal.
enum Program {
    /// Runs a line of `sh`, and returns whether it succeeded. The script gets `arguments` in `"$@"`, so that text from
    /// the user is never interpreted as part of a command.
    static func run(_ script: String, with arguments: [String] = [], input: [UInt8]? = nil) async -> Bool {
        await withCheckedContinuation { ending in
            DispatchQueue(label: "program").async {
                ending.resume(returning: wait(for: ["sh", "-c", script, "sh"] + arguments, input))
            }
        }
    }

    private static func wait(for command: [String], _ input: [UInt8]?) -> Bool {
        let pipe = input.map { _ in makePipe() }
        let words = command.map { strdup($0) }
        defer { for word in words { free(word) } }
        let child = start_program(words + [nil], pipe?.reading ?? -1)
        if let pipe, var rest = input?[...] {
            close(pipe.reading)
            while !rest.isEmpty,
                case let count = rest.withUnsafeBytes({ write(pipe.writing, $0.baseAddress, $0.count) }), count > 0
            {
                rest = rest.dropFirst(count)
            }
            close(pipe.writing)
        }
        var status: Int32 = 1
        while child > 0, waitpid(child, &status, 0) < 0, errno == EINTR {}
        return status == 0
    }
}
