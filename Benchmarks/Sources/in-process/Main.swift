/// The measurements that need Strata's libraries in the process. bench.py runs it.
///
///     in-process strata|urlsession|libcurl URL COUNT WIDTH    prints requests a second; the token is in $TOKEN
///     in-process transfer URL FILE                            uploads the file, and downloads the answer beside it
///     in-process models HOME COLLECTION TITLE_FIELD ID        prints the milliseconds of each view model's actions
@main
enum Main {
    static func main() async throws {
        let arguments = Array(CommandLine.arguments.dropFirst())
        switch (arguments.first, arguments.count) {
        case ("transfer", 3): try await Requests.transfer(arguments[2], to: arguments[1])
        case ("models", 5):
            try await ViewModels(title: arguments[3], id: arguments[4]).measure(arguments[2], in: arguments[1])
        case (let client?, 4):
            guard let count = Int(arguments[2]), let width = Int(arguments[3]) else { throw Failed() }
            print(try await Requests.rate(of: client, url: arguments[1], count: count, width: width))
        default: throw Failed()
        }
    }
}

struct Failed: Error {}
