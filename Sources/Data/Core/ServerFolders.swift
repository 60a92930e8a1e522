package import Domain
package import Infrastructure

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
