package import Domain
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
package struct ServerFolders: Sendable {
    package let data: String
    package let cache: String
    /// Writers share this lock, and whoever erases takes it alone. It stands outside what is erased.
    package let writersLock: String

    package init(_ server: ServerProfile, in folders: Folders) {
        let name = server.url == nil ? server.identity : Digest.name(for: server.identity)
        data = "\(folders.data)/servers/\(name)"
        cache = "\(folders.cache)/pictures/\(name)"
        writersLock = "\(folders.data)/locks/\(name)"
    }

    var accounts: String { data + "/accounts" }
    package func data(of accountID: String) -> String { accounts + "/" + Digest.name(for: accountID) }
    package func cache(of accountID: String) -> String { cache + "/" + Digest.name(for: accountID) }
}
