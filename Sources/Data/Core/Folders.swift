import Domain
import Infrastructure

/// Where Strata keeps its files: the four XDG folders, or four below `STRATA_HOME`.
package struct Folders: Sendable {
    package let config: String
    package let data: String
    package let state: String
    package let cache: String
    /// Whether everything, secrets included, must stay in these folders.
    package let isSelfContained: Bool

    package init(environment: [String: String], home: @autoclosure () -> String) {
        let root = environment["STRATA_HOME"].flatMap { $0.isEmpty ? nil : $0 }
        func folder(_ name: String, _ variable: String, _ fallback: String) -> String {
            if let root { return root + "/" + name }
            // The XDG specification says to ignore a relative path.
            let base = environment[variable].flatMap { $0.hasPrefix("/") ? $0 : nil }
            return (base ?? (environment["HOME"] ?? home()) + "/" + fallback) + "/strata"
        }
        config = folder("config", "XDG_CONFIG_HOME", ".config")
        data = folder("data", "XDG_DATA_HOME", ".local/share")
        state = folder("state", "XDG_STATE_HOME", ".local/state")
        cache = folder("cache", "XDG_CACHE_HOME", ".cache")
        isSelfContained = root != nil
    }
}

/// One server's part of the folders. It is named after the URL, so a changed URL finds neither tokens nor writes.
struct ServerFolders: Sendable {
    let data: String
    let cache: String
    /// Writers share this lock, and whoever erases takes it alone. It stands outside what is erased.
    let writersLock: String

    init(_ server: ServerProfile, in folders: Folders) {
        let name = server.url == nil ? server.identity : Digest.name(for: server.identity)
        data = "\(folders.data)/servers/\(name)"
        cache = "\(folders.cache)/pictures/\(name)"
        writersLock = "\(folders.data)/locks/\(name)"
    }

    var accounts: String { data + "/accounts" }
    func account(_ id: String) -> String { accounts + "/" + Digest.name(for: id) }
    func pictures(_ accountID: String) -> String { cache + "/" + Digest.name(for: accountID) }

    func header(_ name: String, of server: ServerProfile) -> String {
        data + "/headers/" + Digest.name(for: "\(server.name) \(name.lowercased())")
    }
}

/// One account's database and pictures.
struct AccountFolders: AccountStorage {
    let store: SQLiteItemStore
    let pictures: String

    func unsentCount() throws(AppError) -> Int { store.exists ? try store.unsentCount() : 0 }

    func withoutWriters<Value>(_ work: () throws(AppError) -> Value) throws(AppError) -> Value {
        try store.withoutWriters(work)
    }

    func erase() throws(AppError) {
        store.close()
        for case let folder? in [store.folder, pictures] {
            try storing { () throws(StorageError) in try Files.remove(folder) }
        }
    }
}
