package import StrataDomain
import StrataPresentation

/// The server that a command should use, and the settings for connecting to it.
public struct Connection: Hashable, Sendable {
    /// A server name or a URL. Nil means the current server.
    package var server: String?
    /// Settings from the command line, which override the server's saved settings.
    package var settings: [String: String]
    /// False in a script, where exit status 0 must mean that the server answered, so a cached copy is not enough.
    package var isForPerson: Bool
    /// The names of the given options that come from a command group's `globalOptions`.
    package var addedOptions: Set<String>
}

/// Returns a use case for a connection. The App module creates the providers, so the shell builds no use case itself.
public typealias Provider<UseCase> = @MainActor (Connection) throws -> UseCase

/// The server and the account that a `Connection` resolves to.
package struct Identity {
    package let server: ServerProfile
    /// The server's URL. For the built-in demo server, the URL is different in each run.
    package let address: String
    package let accountID: String?

    package init(server: ServerProfile, address: String, accountID: String?) {
        self.server = server
        self.address = address
        self.accountID = accountID
    }

    /// A string that identifies the server and the account. If nobody is signed in, the string is a prefix of the
    /// `owner` of every account on that server.
    var owner: String { "\(server.identity) \(accountID ?? "")" }

}

/// The information and functions that the shell needs from the program that runs it.
@MainActor
package struct Host {
    /// The app's display name, such as "Strata".
    let name: String
    /// The command that the user types to run the app.
    package var program: String { name.lowercased() }
    let version: String
    /// The folder for the command history and the last failure.
    package let stateFolder: String
    let identify: Provider<Identity>
    /// The server to use when a command line names none. If nil, `identify` chooses the server.
    package var defaultServer: String?
    package var serverNames: () -> [String] = { [] }
    /// The name of this build, if the program has several variants. The greeting and `--version` show it.
    package var edition: String?
    /// Returns the notice to show for a result that did not come from the server, or nil for no notice.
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
