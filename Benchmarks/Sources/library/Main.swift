import Foundation

/// Times an app's work with an offline store. library.py runs it. Each line of the output is a name and a number.
///
///     library strata URL TOKEN FOLDER       with StrataSync
///     library sqlite URL TOKEN FOLDER       with SQLite's C API
///     library fetch URL TOKEN FOLDER        only fetches and decodes the pages
///     library first-sync URL TOKEN FOLDER   only the first sync with StrataSync, for its peak memory
///     library observers COUNT FOLDER        a store of COUNT rows, with 20 observers
@main
enum Main {
    static func main() async throws {
        let arguments = Array(CommandLine.arguments.dropFirst())
        guard let folder = arguments.last.map({ URL(filePath: $0) }) else { throw Failed() }
        if arguments.count == 3, arguments[0] == "observers", let count = Int(arguments[1]) {
            return try await measureObservers(rowCount: count, in: folder)
        }
        guard arguments.count == 4 else { throw Failed() }
        let server = Server(url: arguments[1], token: arguments[2])
        switch arguments[0] {
        case "strata": try await measure(WithStrata(server: server, folder: folder))
        case "sqlite": try await measure(WithSQLite(server: server, folder: folder))
        case "first-sync": try await WithStrata(server: server, folder: folder).firstSync()
        case "fetch": try await measureFetching(from: server)
        default: throw Failed()
        }
    }
}

struct Failed: Error {}
