package import StrataDomain
import StrataPresentation

/// Which server a command is for, and on what terms.
public struct Connection: Hashable, Sendable {
    /// A name or a URL. Nil means the current server.
    package var server: String?
    /// On top of the server's own.
    package var settings: [String: String]
    /// False in a script, where exit status 0 must mean that the server answered.
    package var isForPerson: Bool
    /// The names of those options on the line that a group has added to every command.
    package var addedOptions: Set<String>
}

/// How a command gets a use case. App makes these, so the shell builds nothing.
public typealias Provider<UseCase> = @MainActor (Connection) throws -> UseCase

/// Where a connection leads, and as whom.
package struct Identity {
    package let server: ServerProfile
    /// The server's URL, which for the built-in one differs from run to run.
    package let address: String
    package let accountID: String?

    package init(server: ServerProfile, address: String, accountID: String?) {
        self.server = server
        self.address = address
        self.accountID = accountID
    }

    /// The server and the account. With no one signed in, it is a prefix of every account's on that server.
    var owner: String { "\(server.identity) \(accountID ?? "")" }

}

/// What the shell needs from the program around it.
@MainActor
package struct Host {
    /// What the app is called, such as "Strata".
    let name: String
    /// What one types to run it.
    package var program: String { name.lowercased() }
    let version: String
    /// For the history and the last failure.
    package let stateFolder: String
    let identify: Provider<Identity>
    /// The server to use when a line names none. Nil leaves it to `identify`.
    package var defaultServer: String?
    package var serverNames: () -> [String] = { [] }
    /// Shown in the banner and by `--version`, if the program can be built in more than one form.
    package var edition: String?
    /// The notice for a result that did not come from the server.
    package var labelForSource: (Source) -> String? = { source in
        guard case .storedCopy(let readAt?, _) = source else { return nil }
        return "This is from the cache, which was saved \(readAt.age)."
    }

    var editionSuffix: String { edition.map { " (\($0))" } ?? "" }

    package init(name: String = "Strata", version: String, stateFolder: String, identify: @escaping Provider<Identity>)
    {
        self.name = name
        self.version = version
        self.stateFolder = stateFolder
        self.identify = identify
    }
}
