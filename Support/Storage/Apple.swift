#if os(macOS) || os(iOS)
    import Foundation

    /// The system calls that differ between systems, as macOS and iOS have them. Linux.swift explains the members.
    enum System {
        /// `fsync` stops at the drive's cache here. It stands in only on a file system that cannot do better.
        static func flush(_ descriptor: Int32) -> Int32 { fcntl(descriptor, F_FULLFSYNC) == -1 ? fsync(descriptor) : 0 }

        /// Apple's SQLite turns `fullfsync` into a barrier, which orders writes and does not wait for them.
        static let sqliteFlushesCommits = false

        static func unnamedFile(in folder: String) -> OpenFile? { nil }
        static func name(_ file: OpenFile, as path: String) -> Bool { false }

        static func folded(_ text: String) -> String {
            text.folding(options: .caseInsensitive, locale: nil).precomposedStringWithCanonicalMapping
        }
    }
#endif
