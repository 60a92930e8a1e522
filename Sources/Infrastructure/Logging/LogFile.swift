import Foundation

/// A log file that several processes can append to. When the file exceeds its size limit, it is renamed to `NAME.1`, so
/// there are at most two files. Write errors are ignored, because logging must not stop the app's work.
public final class LogFile: Sendable {
    private let path: String
    private let limit: Int
    private let file = Guarded<OpenFile?>(nil)

    /// `limit` is in bytes, and the default is 1 MiB. The file is created when the first line is written.
    public init(path: String, limit: Int = 1 << 20) {
        self.path = path
        self.limit = limit
    }

    /// Appends the line after a UTC timestamp. Control characters such as line breaks become spaces, so that each entry
    /// stays on one line.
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
