import Foundation

/// Debian's `chafa`, which turns a picture into coloured characters.
struct Chafa {
    private let path: String

    /// Nil when it is not installed.
    init?(environment: [String: String]) {
        let candidates = environment["PATH", default: ""].split(separator: ":").map { $0 + "/chafa" }
        guard let path = candidates.first(where: { access(String($0), X_OK) == 0 }) else { return nil }
        self.path = String(path)
    }

    /// Nil if it cannot read the picture. The bytes travel on standard input, so no name reaches a command line.
    @concurrent func draw(_ picture: Data, columns: Int) async -> String? {
        let process = Process()
        let (input, output) = (Pipe(), Pipe())
        process.executableURL = URL(filePath: path)
        process.arguments = ["--format=symbols", "--animate=off", "--polite=on", "--size=\(min(columns, 36))x12", "-"]
        (process.standardInput, process.standardOutput, process.standardError) = (input, output, FileHandle.nullDevice)
        do {
            try process.run()
            try input.fileHandleForWriting.write(contentsOf: picture)
            try input.fileHandleForWriting.close()
            return try output.fileHandleForReading.readToEnd().map { String(decoding: $0, as: UTF8.self) }
        } catch { return nil }
    }
}
