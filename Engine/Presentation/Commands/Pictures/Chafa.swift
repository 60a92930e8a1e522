import Foundation

/// Debian's `chafa`, which draws a picture in coloured characters.
enum Chafa {
    static var isInstalled: Bool {
        ProcessInfo.processInfo.environment["PATH", default: ""].split(separator: ":").contains {
            access($0 + "/chafa", X_OK) == 0
        }
    }

    /// Returns whether `chafa` could read the picture.
    static func draw(_ picture: Data, columns: Int) async -> Bool {
        let command = "chafa --format=symbols --animate=off --polite=on --size=\(min(columns, 36))x12 - 2>/dev/null"
        return await Program.run(command, input: [UInt8](picture))
    }
}
