package import StrataDomain
package import StrataInfrastructure

/// The folders that hold one server's files. Their name is derived from the server's URL, so the stored tokens are
/// never sent to a different URL.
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
