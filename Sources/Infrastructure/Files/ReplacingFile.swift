public import Foundation

/// A file that takes the place of the old one only when it is complete. Dropped before that, it leaves no trace.
public final class ReplacingFile {
    private let file: OpenFile
    private let path: String
    private var temporary: String?

    public init(at path: String) throws(StorageError) {
        var old = stat()
        let exists = stat(path, &old) == 0
        if exists, old.st_mode & S_IFMT != S_IFREG {
            // A device or a pipe is written to, never replaced.
            (file, self.path) = (try OpenFile(path, flags: O_WRONLY), path)
            return
        }
        // A link stays a link: the file that it leads to is replaced.
        let resolved = exists ? URL(filePath: path).resolvingSymlinksInPath().path : path
        let temporary = Files.folder(of: resolved) + "/.strata-\(UUID().uuidString).tmp"
        do { file = try OpenFile(temporary, flags: O_WRONLY | O_CREAT | O_EXCL) } catch {
            throw StorageError(error.reason, path: path, cause: error.cause)
        }
        if exists { fchmod(file.descriptor, old.st_mode & 0o777) }
        self.path = resolved
        self.temporary = temporary
    }

    /// Standard output, which has nothing to replace.
    public init(standardOutput name: String) {
        file = OpenFile(duplicating: STDOUT_FILENO, named: name)
        path = name
    }

    deinit { if let temporary { unlink(temporary) } }

    public func write(_ bytes: UnsafeRawBufferPointer) throws(StorageError) {
        do { try file.write(bytes) } catch { throw StorageError(error.reason, path: path, cause: error.cause) }
    }

    public func write(_ bytes: some ContiguousBytes) throws(StorageError) {
        try bytes.withUnsafeBytes { buffer in Result { () throws(StorageError) in try write(buffer) } }.get()
    }

    public func commit() throws(StorageError) {
        guard let temporary else { return }
        try file.synchronize()
        guard rename(temporary, path) == 0 else { throw StorageError(errno: errno, path: path) }
        self.temporary = nil
        // Makes the rename itself durable. Some file systems cannot, and the file is in place all the same.
        try? OpenFile(reading: Files.folder(of: path)).synchronize()
    }
}
