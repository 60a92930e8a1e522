public import Foundation

/// Downloads, kept in memory and on disk within two limits. The least recently used go first.
/// It is only a cache, so a file that cannot be read or written counts as a miss.
public actor ByteCache {
    public struct Entry: Equatable, Sendable {
        public let bytes: Data
        public let etag: String?

        public init(bytes: Data, etag: String?) {
            self.bytes = bytes
            self.etag = etag
        }
    }

    private let folder: String
    private let memoryLimit: Int
    private let diskLimit: Int
    /// The least recently used comes first.
    private var memory: [(key: String, entry: Entry)] = []

    public init(folder: String, memoryLimit: Int = 32 << 20, diskLimit: Int = 200 << 20) {
        self.folder = folder
        self.memoryLimit = memoryLimit
        self.diskLimit = diskLimit
    }

    public func entry(for key: String) -> Entry? {
        guard let entry = memory.first(where: { $0.key == key })?.entry ?? read(key) else { return nil }
        markUsed(key, entry)
        return entry
    }

    public func store(_ entry: Entry, for key: String) {
        try? Files.writePrivately(Data(((entry.etag ?? "") + "\n").utf8) + entry.bytes, to: path(for: key))
        markUsed(key, entry)
        trimDisk()
    }

    /// A file holds the ETag on its first line, so that it and the bytes are replaced together.
    private func read(_ key: String) -> Entry? {
        guard let file = try? Files.readIfPresent(path(for: key)), let end = file.firstIndex(of: 0x0A) else {
            return nil
        }
        return Entry(
            bytes: Data(file[(end + 1)...]), etag: end == 0 ? nil : String(decoding: file[..<end], as: UTF8.self))
    }

    private func markUsed(_ key: String, _ entry: Entry) {
        memory.removeAll { $0.key == key }
        memory.append((key, entry))
        var size = memory.reduce(0) { $0 + $1.entry.bytes.count }
        while size > memoryLimit { size -= memory.removeFirst().entry.bytes.count }
        // The time is given, because the file system's own is too coarse to order two quick uses.
        var now = timespec()
        clock_gettime(CLOCK_REALTIME, &now)
        utimensat(AT_FDCWD, path(for: key), [now, now], 0)
    }

    private func trimDisk() {
        let files = Files.names(in: folder).compactMap { name -> (path: String, size: Int, used: Date)? in
            let attributes = try? FileManager.default.attributesOfItem(atPath: folder + "/" + name)
            guard let size = attributes?[.size] as? Int, let used = attributes?[.modificationDate] as? Date
            else { return nil }
            return (folder + "/" + name, size, used)
        }
        var size = files.reduce(0) { $0 + $1.size }
        for file in files.sorted(by: { $0.used < $1.used }) where size > diskLimit {
            unlink(file.path)
            size -= file.size
        }
    }

    private func path(for key: String) -> String { folder + "/" + Digest.name(for: key) }
}
