import Foundation

/// A log that several processes append to. Past its limit it becomes `NAME.1`, so two files bound its size.
/// A log that cannot be written must not stop the work that it describes, so it reports no failure.
public final class LogFile: Sendable {
    private let path: String
    private let limit: Int
    private let file = Guarded<OpenFile?>(nil)

    /// `limit` is in bytes, and 1 MiB by default. The file is made when the first line comes.
    public init(path: String, limit: Int = 1 << 20) {
        self.path = path
        self.limit = limit
    }

    /// Puts the time in UTC before it. Line breaks, tabs and the like become spaces, so that it stays one line.
    public func append(_ line: String) {
        var now = time(nil)
        var parts = tm()
        var bytes = [UInt8](repeating: 0, count: 32 + line.utf8.count)
        let length = strftime(&bytes, 32, "%Y-%m-%dT%H:%M:%SZ ", gmtime_r(&now, &parts))
        bytes.removeSubrange(length...)
        bytes.append(contentsOf: line.utf8)
        for index in bytes.indices where bytes[index] < 0x20 { bytes[index] = 0x20 }
        bytes.append(0x0A)

        file.update { file in
            file = file ?? (try? OpenFile(private: path, flags: O_WRONLY | O_APPEND))
            guard let open = file else { return }
            bytes.withUnsafeBytes { try? open.write($0) }
            guard lseek(open.descriptor, 0, SEEK_CUR) > limit else { return }
            if open.isStillAtItsPath { rename(path, path + ".1") }
            file = nil
        }
    }
}
