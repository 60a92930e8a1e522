#if os(Linux)
    import Foundation
    import StrataCUnistring

    /// The system calls that differ between systems, as Linux has them. Apple.swift has the same members.
    enum System {
        /// Returns when a file's bytes are on the disk, with 0, or else with -1.
        static func flush(_ descriptor: Int32) -> Int32 { fsync(descriptor) }

        /// Whether a commit is on the disk when the system's SQLite returns from it.
        static let sqliteFlushesCommits = true

        /// A file with no name, which goes with the process however that ends. Nil where there are no such files.
        static func unnamedFile(in folder: String) -> OpenFile? {
            let temporaryFile = 0o20000000 | O_DIRECTORY  // O_TMPFILE, which Swift does not import
            return Files.exists("/proc/self/fd") ? try? OpenFile(folder, flags: O_WRONLY | temporaryFile) : nil
        }

        static func name(_ file: OpenFile, as path: String) -> Bool {
            linkat(AT_FDCWD, "/proc/self/fd/\(file.descriptor)", AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0
        }

        /// This uses libunistring, since Foundation would add ICU's 44 MB to the binary.
        static func folded(_ text: String) -> String {
            var length = 0
            let bytes = u8_casefold_to_nfc(text, text.utf8.count, &length)
            defer { free(bytes) }
            return String(decoding: UnsafeBufferPointer(start: bytes, count: length), as: UTF8.self)
        }
    }
#endif
