import Foundation

/// Why a file or a database could not be used.
public struct StorageError: Error, Sendable {
    /// The kind of failure. `readOnly` also stands for a permission that was denied.
    public enum Reason: Sendable {
        case missing, full, readOnly, damaged, newerVersion, busy, keyringLocked, closedPipe, isFolder, cancelled, other
    }

    /// What went wrong, for code to decide by.
    public let reason: Reason
    /// The file or folder at fault, or the name of a standard stream.
    public let path: String
    /// The system's own words, for `why`.
    public let cause: String?
    /// The source file that made the error, for `why`.
    public let file: String
    /// The line in `file`.
    public let line: Int

    /// Leave `file` and `line` out, and they are the caller's.
    public init(_ reason: Reason, path: String, cause: String? = nil, file: String = #fileID, line: Int = #line) {
        self.reason = reason
        self.path = path
        self.cause = cause
        self.file = file
        self.line = line
    }

    package init(errno code: Int32, path: String, file: String = #fileID, line: Int = #line) {
        self.init(Reason(errno: code), path: path, cause: String(cString: strerror(code)), file: file, line: line)
    }
}

extension StorageError.Reason {
    init(errno code: Int32) {
        switch code {
        case ENOENT: self = .missing
        case ENOSPC, EDQUOT, EFBIG: self = .full
        case EACCES, EPERM, EROFS: self = .readOnly
        case EISDIR: self = .isFolder
        case EPIPE: self = .closedPipe
        default: self = .other
        }
    }
}
