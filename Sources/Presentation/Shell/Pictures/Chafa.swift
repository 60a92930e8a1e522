import Foundation

/// Debian's `chafa`, which draws a picture in coloured characters.
enum Chafa {
    static var isInstalled: Bool {
        ProcessInfo.processInfo.environment["PATH", default: ""].split(separator: ":").contains {
            access($0 + "/chafa", X_OK) == 0
        }
    }

    /// The bytes travel on standard input, so nothing of the user's reaches the command line.
    /// Returns whether the picture could be read.
    @concurrent static func draw(_ picture: Data, columns: Int) async -> Bool {
        let command = "chafa --format=symbols --animate=off --polite=on --size=\(min(columns, 36))x12 - 2>/dev/null"
        guard let input = popen(command, "w") else { return false }
        fwrite([UInt8](picture), 1, picture.count, input)
        return pclose(input) == 0
    }
}
