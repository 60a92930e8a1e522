import Foundation
import IssueKit
import StrataSync

struct UsageError: Error, CustomStringConvertible {
    var description = """
        Usage: issues COMMAND. Only sync, check and resolve with an id use the network.
          sync [--deletes]                  send the writes, and fetch the changes
          list                              list the issues
          show ISSUE                        ISSUE is a number, or the title of an issue
          milestone TITLE                   add a milestone
          label NAME COLOR                  add a label
          add TITLE [FIELD=VALUE...]        the fields are title, body, state, milestone and labels
          edit ISSUE FIELD=VALUE...
          comment ISSUE TEXT
          attach ISSUE FILE
          problems                          list the writes that need a decision
          resolve N mine|theirs|resend|discard|SERVER_ID
          check                             test the remotes; this creates and deletes records
        Set GITEA_REPOSITORY to the repository's API URL, and GITEA_TOKEN to an access token.
        The data is kept in ISSUES_HOME, or else in .issues.
        """
}

@main
enum Main {
    static func main() async {
        do { try await makeCommands().run(Array(CommandLine.arguments.dropFirst())) } catch {
            let text = (error as? URLError)?.localizedDescription ?? "\(error)"
            FileHandle.standardError.write(Data((text + "\n").utf8))
            exit(1)
        }
    }

    private static func makeCommands() throws -> Commands {
        let environment = ProcessInfo.processInfo.environment
        guard let address = environment["GITEA_REPOSITORY"], let repository = URL(string: address),
            let token = environment["GITEA_TOKEN"]
        else { throw UsageError() }
        // Each repository has a store of its own, so that its writes can never be sent to another one.
        let name = address.addingPercentEncoding(withAllowedCharacters: .alphanumerics) ?? ""
        let folder = URL(filePath: environment["ISSUES_HOME"] ?? ".issues").appending(path: name)
        let uploads = folder.appending(path: "uploads")
        let remotes = GiteaRemotes(GiteaClient(repository: repository, token: token), uploads: uploads)
        return Commands(store: try SyncStore(folder: folder, remotes: remotes.all), remotes: remotes, uploads: uploads)
    }
}
