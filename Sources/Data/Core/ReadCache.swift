import Foundation
import StrataDomain
import StrataInfrastructure

/// A disk cache that keeps the most recently saved values, each in its own JSON file. Every value can be fetched again,
/// so errors while reading or writing a file are ignored.
package struct ReadCache<Value: Codable & Sendable>: Sendable {
    package static var mostFiles: Int { 20 }
    package static var mostBytesPerFile: Int { 500_000 }

    private struct Entry: Codable {
        let value: Value
        let readAt: Timestamp
    }

    private let folder: String
    private let isSignedIn: @Sendable () -> Bool

    /// `folder` must belong to one account, and `isSignedIn` says whether that account is still signed in.
    package init(folder: String, isSignedIn: @escaping @Sendable () -> Bool) {
        self.folder = folder
        self.isSignedIn = isSignedIn
    }

    func value(for key: String) -> Snapshot<Value>? { fileNames(for: key).first.flatMap(read) }

    /// Calls `find` on the cached values, newest first, and returns the first result that is not nil.
    func newest<Part>(_ find: (Value) -> Part?) -> Snapshot<Part>? {
        for name in fileNames {
            if let saved = read(name), let part = find(saved.value) { return saved.map { _ in part } }
        }
        return nil
    }

    func save(_ value: Value, for key: String, readAt: Timestamp) {
        fileNames(for: key).forEach(remove)
        guard let json = try? JSONEncoder().encode(Entry(value: value, readAt: readAt)),
            json.count <= Self.mostBytesPerFile
        else { return }
        try? Files.writePrivately(json, to: "\(folder)/\(readAt.microseconds)-\(Digest.name(for: key))")
        fileNames.dropFirst(Self.mostFiles).forEach(remove)
        // If the user signed out during the request, the folder was removed. This write must not bring it back.
        if !isSignedIn() { clear() }
    }

    func clear() { try? Files.remove(folder) }

    /// A file name begins with the time when the value was fetched, so this order puts the newest file first.
    private var fileNames: [String] { Files.names(in: folder).sorted(by: >) }

    private func fileNames(for key: String) -> [String] {
        let ending = "-" + Digest.name(for: key)
        return fileNames.filter { $0.hasSuffix(ending) }
    }

    private func read(_ name: String) -> Snapshot<Value>? {
        guard let entry: Entry = try? StoredJSON.read(folder + "/" + name) else { return nil }
        return Snapshot(entry.value, from: .storedCopy(asOf: entry.readAt, isComplete: true))
    }

    private func remove(_ name: String) { try? Files.remove(folder + "/" + name) }
}
