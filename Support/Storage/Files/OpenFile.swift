public import Foundation

/// A file descriptor that closes itself, and whose failures say which file and why.
public final class OpenFile: Sendable {
    package let descriptor: Int32
    package let path: String

    package init(_ path: String, flags: Int32, mode: mode_t = 0o600) throws(StorageError) {
        let descriptor = open(path, flags | O_CLOEXEC, mode)
        guard descriptor >= 0 else { throw StorageError(errno: errno, path: path) }
        self.descriptor = descriptor
        self.path = path
    }

    /// One of the standard streams.
    public init(duplicating descriptor: Int32, named name: String) {
        self.descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, 0)
        path = name
    }

    /// Opens it for reading only. Throws `missing` if it is not there.
    public convenience init(reading path: String) throws(StorageError) { try self.init(path, flags: O_RDONLY) }

    /// Creates the file, and the folders above it, for this user alone.
    package convenience init(private path: String, flags: Int32) throws(StorageError) {
        try Files.makeFolder(Files.folder(of: path))
        try self.init(path, flags: flags | O_CREAT)
    }

    deinit { close(descriptor) }

    /// Nil for anything but a regular file.
    public var size: Int? {
        var status = stat()
        return fstat(descriptor, &status) == 0 && status.st_mode & S_IFMT == S_IFREG ? Int(status.st_size) : nil
    }

    package var isStillAtItsPath: Bool {
        var opened = stat()
        var named = stat()
        return fstat(descriptor, &opened) == 0 && stat(path, &named) == 0 && opened.st_ino == named.st_ino
    }

    /// Reads once, and returns how many bytes came, which may be fewer than fit. Zero means the end.
    public func read(into buffer: UnsafeMutableRawBufferPointer) throws(StorageError) -> Int {
        try checked { Foundation.read(descriptor, buffer.baseAddress, buffer.count) }
    }

    /// Writes all of the bytes, in as many calls as that takes. It does not flush them to the disk.
    public func write(_ bytes: UnsafeRawBufferPointer) throws(StorageError) {
        var done = 0
        while done < bytes.count {
            done += try checked {
                Foundation.write(descriptor, bytes.baseAddress?.advanced(by: done), bytes.count - done)
            }
        }
    }

    /// Writes all of a `Data`, an array or the like.
    public func write(_ bytes: some ContiguousBytes) throws(StorageError) {
        try bytes.withUnsafeBytes { buffer in Result { () throws(StorageError) in try write(buffer) } }.get()
    }

    /// Reads to the end, or until it has `limit` bytes.
    public func readAll(upTo limit: Int = .max) throws(StorageError) -> [UInt8] {
        var contents: [UInt8] = []
        contents.reserveCapacity(min(size ?? 0, limit))
        let buffer = UnsafeMutableRawBufferPointer.allocate(byteCount: min(limit, 1 << 16), alignment: 1)
        defer { buffer.deallocate() }
        while contents.count < limit, case let count = try read(into: buffer), count > 0 {
            contents.append(contentsOf: buffer.prefix(min(count, limit - contents.count)))
        }
        return contents
    }

    func synchronize() throws(StorageError) { _ = try checked { Int(System.flush(descriptor)) } }

    private func checked(_ call: () -> Int) throws(StorageError) -> Int {
        while true {
            let result = call()
            if result >= 0 { return result }
            if errno != EINTR { throw StorageError(errno: errno, path: path) }
        }
    }
}
