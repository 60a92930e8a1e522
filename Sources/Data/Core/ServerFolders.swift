package import StrataDomain
package import StrataInfrastructure

/// One server's part of the folders. It is named after the URL, so tokens are never sent to a changed one.
package struct ServerFolders: Sendable {
    package let name: String
    package let all: Folders

    package init(_ server: ServerProfile, in folders: Folders) {
        name = server.url == nil ? server.identity : Digest.name(for: server.identity)
        all = folders
    }

    package var data: String { "\(all.data)/servers/\(name)" }
    /// Holds one folder for each account. `logout` removes them all.
    package var readCache: String { "\(all.cache)/servers/\(name)/reads" }
}
