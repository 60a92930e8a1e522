public import Foundation

/// A file that takes the place of the old one only when it is complete. Dropped before that, it leaves no trace.
public final class ReplacingFile {
    private static let partPrefix = ".strata-"
    private let file: OpenFile
    private let path: String
    /// The name that the file has just before it is renamed. Nil when there is nothing to rename.
    private var part: String?

    /// The folder must exist. A new file is 0600, and an old one keeps its mode. A device or pipe is written directly.
    public init(at path: String) throws(StorageError) {
        var old = stat()
        let exists = stat(path, &old) == 0
        if exists, old.st_mode & S_IFMT != S_IFREG {
            // A device or a pipe is written to, never replaced.
            file = try OpenFile(path, flags: O_WRONLY)
            self.path = path
            return
        }
        // A link stays a link: the file that it leads to is replaced.
        self.path = exists ? URL(filePath: path).resolvingSymlinksInPath().path : path
        let folder = Files.folder(of: self.path)
        let part = "\(folder)/\(Self.partPrefix)\(UUID().uuidString).tmp"
        if let unnamed = System.unnamedFile(in: folder) {
            file = unnamed
        } else {
            do { file = try OpenFile(part, flags: O_WRONLY | O_CREAT | O_EXCL) } catch {
                throw StorageError(error.reason, path: path, cause: error.cause)
            }
        }
        if exists { fchmod(file.descriptor, old.st_mode & 0o777) }
        self.part = part
    }

    /// Standard output, which has nothing to replace.
    public init(standardOutput name: String) {
        file = OpenFile(duplicating: STDOUT_FILENO, named: name)
        path = name
    }

    deinit { if let part { unlink(part) } }

    /// Removes what killed processes left in a folder. No other process may be writing there.
    public static func removeLeftovers(in folder: String) throws(StorageError) {
        for name in Files.names(in: folder) where name.hasPrefix(partPrefix) { try Files.remove(folder + "/" + name) }
    }

    /// Adds to the end. A file that is being replaced shows none of it before `commit`.
    public func write(_ bytes: some ContiguousBytes) throws(StorageError) {
        do { try file.write(bytes) } catch { throw StorageError(error.reason, path: path, cause: error.cause) }
    }

    /// Flushes the new file to the disk, and puts it in place. A second call does nothing.
    public func commit() throws(StorageError) {
        guard let part else { return }
        try file.synchronize()
        guard Files.exists(part) || System.name(file, as: part), rename(part, path) == 0 else {
            throw StorageError(errno: errno, path: path)
        }
        self.part = nil
        // Makes the rename itself durable. Some file systems cannot, and the file is in place all the same.
        try? OpenFile(reading: Files.folder(of: path)).synchronize()
    }
}
