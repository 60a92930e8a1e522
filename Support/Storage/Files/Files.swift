public import Foundation

/// The app's own files: folders are 0700, files are 0600, and a file is replaced whole or not at all.
public enum Files {
    /// True for a file or a folder. A link counts only if it leads to something.
    public static func exists(_ path: String) -> Bool { access(path, F_OK) == 0 }

    /// What comes before the last slash: `/` at the root, and `.` if there is no slash. It reads only the text.
    public static func folder(of path: String) -> String {
        path.utf8.lastIndex(of: UInt8(ascii: "/")).map { $0 == path.startIndex ? "/" : String(path[..<$0]) } ?? "."
    }

    /// Makes the missing folders above it too. One that is there already is left as it is.
    public static func makeFolder(_ path: String) throws(StorageError) {
        if exists(path) { return }
        try makeFolder(folder(of: path))
        guard mkdir(path, 0o700) == 0 || errno == EEXIST else { throw StorageError(errno: errno, path: path) }
    }

    /// The whole file, or nil if it is not there. Any other failure is thrown.
    public static func readIfPresent(_ path: String) throws(StorageError) -> Data? {
        do { return Data(try OpenFile(reading: path).readAll()) } catch {
            guard error.reason == .missing else { throw error }
            return nil
        }
    }

    /// Replaces the file whole, and makes its folder if need be. A new file is 0600, and an old one keeps its mode.
    public static func writePrivately(_ contents: Data, to path: String) throws(StorageError) {
        try makeFolder(folder(of: path))
        let file = try ReplacingFile(at: path)
        try file.write(contents)
        try file.commit()
    }

    /// For a small file that must not be lost. On a full disk it is overwritten in the block that it has already.
    package static func writeEvenWhenFull(_ contents: Data, to path: String) throws(StorageError) {
        do { try writePrivately(contents, to: path) } catch {
            guard error.reason == .full, exists(path) else { throw error }
            let file = try OpenFile(path, flags: O_WRONLY)
            try file.write(contents)
            ftruncate(file.descriptor, off_t(contents.count))
            try file.synchronize()
        }
    }

    /// The size of a regular file. Nil for anything else, or if nothing is there.
    public static func size(of path: String) -> Int? {
        var status = stat()
        return stat(path, &status) == 0 && status.st_mode & S_IFMT == S_IFREG ? Int(status.st_size) : nil
    }

    /// The names in a folder; none if it is not there.
    public static func names(in folder: String) -> [String] {
        (try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? []
    }

    /// Removes a file, or a folder with all in it. One that is not there is no failure.
    public static func remove(_ path: String) throws(StorageError) {
        if unlink(path) == 0 || errno == ENOENT { return }
        guard errno == EISDIR || errno == EPERM else { throw StorageError(errno: errno, path: path) }
        for name in names(in: path) { try remove(path + "/" + name) }
        guard rmdir(path) == 0 else { throw StorageError(errno: errno, path: path) }
    }
}
