public import Foundation
import StrataInfrastructure

/// Caches downloads in memory and on disk, each with a size limit. The least recently used entries are removed first. A
/// file that cannot be read or written counts as a cache miss, not as an error.
public actor ByteCache {
    /// One download.
    public struct Entry: Equatable, Sendable {
        /// The response body, unchanged.
        public let bytes: Data
        /// Used to ask the server whether the body has changed. Nil if the server sent no ETag.
        public let etag: String?

        /// The ETag must not contain a line break, because it is stored as the first line of a file.
        public init(bytes: Data, etag: String?) {
            self.bytes = bytes
            self.etag = etag
        }
    }

    private let folder: String
    private let memoryLimit: Int
    private let diskLimit: Int
    private var memory: [String: (entry: Entry, used: ContinuousClock.Instant)] = [:]
    private var memorySize = 0

    /// The limits are in bytes: by default 32 MiB in memory and 200 MiB on disk. Processes may share the folder.
    public init(folder: String, memoryLimit: Int = 32 << 20, diskLimit: Int = 200 << 20) {
        self.folder = folder
        self.memoryLimit = memoryLimit
        self.diskLimit = diskLimit
    }

    /// Looks in memory and then on disk. Nil for a miss. A hit counts as a use.
    public func entry(for key: String) -> Entry? {
        guard let entry = memory[key]?.entry ?? read(key) else { return nil }
        markUsed(key, entry)
        return entry
    }

    /// Replaces the entry for `key`. If writing to disk fails, the entry is kept in memory only.
    public func store(_ entry: Entry, for key: String) {
        let contents = Data(((entry.etag ?? "") + "\n").utf8) + entry.bytes
        try? write(contents, to: path(for: key))
        markUsed(key, entry)
    }

    /// The ETag is the first line of the file, so that the ETag and the bytes are always replaced together.
    private func read(_ key: String) -> Entry? {
        guard let file = try? Files.readIfPresent(path(for: key)), let end = file.firstIndex(of: 0x0A) else {
            return nil
        }
        return Entry(
            bytes: Data(file[(end + 1)...]), etag: end == 0 ? nil : String(decoding: file[..<end], as: UTF8.self))
    }

    /// All processes share a running total of the size in `.total`, so the folder is listed only when the cache is
    /// full.
    private func write(_ contents: Data, to path: String) throws(StorageError) {
        let totalPath = folder + "/.total"
        let lock = try FileLock.acquireBriefly(totalPath)
        defer { lock.release() }
        let needed = Self.blocks(for: contents.count)
        let recorded = try Files.readIfPresent(totalPath).flatMap { Int(String(decoding: $0, as: UTF8.self)) }
        var total = recorded ?? diskLimit
        if total + needed > diskLimit { total = trimDisk(to: diskLimit / 10 * 9 - needed) }
        try OpenFile(totalPath, flags: O_WRONLY | O_TRUNC).write(Data(String(total + needed).utf8))
        try Files.writePrivately(contents, to: path)
    }

    /// Removes the least recently used files until the rest fit in `limit`. Returns the size of the remaining files.
    private func trimDisk(to limit: Int) -> Int {
        let files = Files.names(in: folder).filter { $0 != ".total" }.map { name in
            let path = folder + "/" + name
            let used = try? FileManager.default.attributesOfItem(atPath: path)[.modificationDate] as? Date
            return (path: path, size: Self.blocks(for: Files.size(of: path) ?? 0), used: used ?? .distantPast)
        }
        var size = files.reduce(0) { $0 + $1.size }
        for file in files.sorted(by: { $0.used < $1.used }) where size > limit {
            unlink(file.path)
            size -= file.size
        }
        return size
    }

    private func markUsed(_ key: String, _ entry: Entry) {
        let old = memory.updateValue((entry, .now), forKey: key)
        memorySize += entry.bytes.count - (old?.entry.bytes.count ?? 0)
        if memorySize > memoryLimit { trimMemory(to: memoryLimit / 10 * 9) }
        // Pass the time explicitly, because the file system's own clock is too coarse to order two uses in quick
        // succession.
        var now = timespec()
        clock_gettime(CLOCK_REALTIME, &now)
        utimensat(AT_FDCWD, path(for: key), [now, now], 0)
    }

    private func trimMemory(to limit: Int) {
        for (key, held) in memory.sorted(by: { $0.value.used < $1.value.used }) where memorySize > limit {
            memory[key] = nil
            memorySize -= held.entry.bytes.count
        }
    }

    /// A file takes whole blocks of the disk, however small it is.
    private static func blocks(for size: Int) -> Int { (size + 4_095) / 4_096 * 4_096 }

    private func path(for key: String) -> String { folder + "/" + Digest.name(for: key) }
}
