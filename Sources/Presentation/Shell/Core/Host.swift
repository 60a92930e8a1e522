package import Domain

/// Which server a command is for, and how it may use what is stored.
package struct Connection: Hashable, Sendable {
    /// A name or a URL. Nil means the current server.
    package var server: String?
    /// On top of the server's own.
    package var settings: [String: String]
    package var mode: OfflineMode

    func with(_ mode: OfflineMode) -> Connection { Connection(server: server, settings: settings, mode: mode) }
}

/// How a command gets a use case. App makes these, so the shell builds nothing.
package typealias Provider<UseCase> = @MainActor (Connection) throws -> UseCase

/// Where a connection leads, and as whom.
package struct Identity {
    let server: ServerProfile
    /// The server's URL, which for the built-in one differs from run to run.
    let address: String
    let accountID: String?

    package init(server: ServerProfile, address: String, accountID: String?) {
        self.server = server
        self.address = address
        self.accountID = accountID
    }

    /// The server and the account. With no one signed in, it is a prefix of every account's on that server.
    var owner: String { "\(server.identity) \(accountID ?? "")" }

    /// How the names of this owner's files in the state folder begin. It is a prefix in the same way.
    var draftPrefix: String { "edit-\([server.identity].checksum)-" + (accountID.map { "\([$0].checksum)-" } ?? "") }
}

/// What the shell needs from the program around it.
@MainActor
package struct Host {
    let version: String
    /// For the history and the last failure.
    let stateFolder: String
    let identify: Provider<Identity>
    /// The server to use when a line names none. Nil leaves it to `identify`.
    package var defaultServer: String?
    package var serverNames: () -> [String] = { [] }
    /// What a logout leaves on this machine, as sentences.
    package var keptAfterLogout: () -> [String] = { [] }

    package init(version: String, stateFolder: String, identify: @escaping Provider<Identity>) {
        self.version = version
        self.stateFolder = stateFolder
        self.identify = identify
    }
}
