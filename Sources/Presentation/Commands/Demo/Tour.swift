package import StrataDomain
import StrataPresentation
package import StrataTerminal

/// The `tour` command, which runs real commands in a sandbox and explains them. The tour stops if a command ends with
/// an unexpected exit status.
package struct Tour: CommandGroup {
    /// A separate instance of the app, with its own demo server and files.
    package struct Sandbox {
        let makeShell: () -> Shell
        let login: Provider<any LoginUseCase>
        let remove: () async -> Void

        package init(
            makeShell: @escaping () -> Shell, login: @escaping Provider<any LoginUseCase>,
            remove: @escaping () async -> Void
        ) {
            self.makeShell = makeShell
            self.login = login
            self.remove = remove
        }
    }

    /// One step of the tour: an explanation, the commands to run, and the files to read.
    package struct Stop {
        let title: String
        let story: String
        /// Each command line, with its expected exit status. A line that begins with "elsewhere" runs in a second
        /// shell.
        let lines: KeyValuePairs<String, Int32>
        let files: [String]

        package init(title: String, story: String, lines: KeyValuePairs<String, Int32>, files: [String]) {
            self.title = title
            self.story = story
            self.lines = lines
            self.files = files
        }
    }

    private static let firstStops = [
        Stop(
            title: "A successful read",
            story:
                "A command calls a use case, which checks the input and asks a repository. The repository sends the request, and the reply becomes the state of a view model. trace prints each step.",
            lines: ["trace items list --per-page 2": 0],
            files: ["docs/architecture.md"]),
        Stop(
            title: "A successful edit",
            story: "An edit takes the same path. @1 means the first row of the last table.",
            lines: ["trace items edit @1 price=12": 0],
            files: ["Sources/Domain/Items/ItemUseCase.swift"]),
        Stop(
            title: "A validation error",
            story: "A use case checks the input before any request, and reports every invalid field at once.",
            lines: ["items add name= price=free": 3, "why": 0],
            files: ["Sources/Domain/Items/ItemRules.swift", "Sources/Presentation/Models/Core/FieldWording.swift"]),
        Stop(
            title: "A 404",
            story:
                "An error changes its type twice: from NetworkError to AppError, and then to UserMessage. why shows where. Add --code to see those lines.",
            lines: ["user 42": 6, "why": 0],
            files: ["Sources/Data/Core/ErrorMapper.swift", "Sources/Presentation/Models/Core/ErrorWording.swift"]),
        Stop(
            title: "An expired token",
            story: "You never see the 401. The app refreshes the token, and sends the request again.",
            lines: ["fault expired": 0, "whoami --verbose": 0],
            files: [
                "Sources/Infrastructure/HTTP/Middleware/Authentication.swift",
                "Sources/Infrastructure/Credentials/TokenRefresher.swift",
            ]),
        Stop(
            title: "An outage",
            story:
                "The app makes three attempts, and then shows the error. When the server works again, retry repeats the command.",
            lines: ["fault status 500": 0, "user 1": 9, "fault clear": 0, "retry": 0],
            files: ["Sources/Presentation/Terminal/CommandLine/FailureCommands.swift"]),
        Stop(
            title: "A lost reply",
            story:
                "The server saves this item, but its reply is lost. The second attempt has the same idempotency key, so the item is not added twice.",
            lines: [
                "fault drop-after --times 1": 0, "items add name='Tour Teapot' price=24 --verbose": 0,
                "search teapot": 0,
            ],
            files: ["Sources/Infrastructure/HTTP/Middleware/Retry.swift"]),
    ]

    /// The last stop of the tour, for an app that reports conflicting edits instead of merging them.
    package static let conflict = Stop(
        title: "A conflict",
        story: "Another user changes the price. Your edit is based on the old version, so the server refuses it.",
        lines: ["elsewhere search teapot": 0, "elsewhere items edit @1 price=30": 0, "items edit @1 price=19": 7],
        files: ["Sources/Data/Items/RemoteItemRepository.swift"])

    private let stops: [Stop]
    private let makeSandbox: () -> Sandbox

    package init(endingWith lastStops: [Stop], makeSandbox: @escaping () -> Sandbox) {
        stops = Self.firstStops + lastStops
        self.makeSandbox = makeSandbox
    }

    package let topic = "Learning"

    package var commands: [Command] {
        [Command("tour", [], "See how successful and failed commands pass through the layers.", run: run)]
    }

    private func run(_ context: Context) async throws {
        let sandbox = makeSandbox()
        do { try await runStops(in: sandbox, context) } catch {
            await sandbox.remove()
            throw error
        }
        await sandbox.remove()
    }

    private func runStops(in sandbox: Sandbox, _ context: Context) async throws {
        func say(_ paragraph: String, _ tint: Text.Tint = .plain) {
            context.console.output(Text.wrapping(paragraph, to: context.console.width, tint))
        }
        func guidedShell() -> Shell {
            let shell = sandbox.makeShell()
            shell.mode = .guided
            shell.options[.noColor] = context[.noColor]
            return shell
        }
        let shell = guidedShell()
        let elsewhere = guidedShell()

        say("This tour runs real commands on a temporary server and account. It does not change your data.")
        let login = LoginViewModel(try Context(in: shell).useCase(sandbox.login))
        await login.login(name: "demo@example.com", password: Password("demo-password"))
        _ = try login.result()

        for (number, stop) in stops.enumerated() {
            if context.canAsk, !context.has(.yes) {
                say("")
                let answer = await context.console.ask(
                    Text("Press Enter to continue, or Ctrl-C to leave.", .dim) + " ", offering: "")
                guard case .line = answer else { return }
            }
            say("\n\(number + 1) of \(stops.count): \(stop.title)", .bold)
            say(stop.story + "\n")
            for (line, expected) in stop.lines {
                let command = String(line.trimmingPrefix("elsewhere "))
                context.console.output([
                    Text(command == line ? "tour" : "elsewhere", .cyan) + "› " + Text(command, .bold)
                ])
                let status = await (command == line ? shell : elsewhere).execute(try Words.commands(in: command)[0])
                if Task.isCancelled { throw Failure(UserMessage(.cancelled)) }
                guard status == expected else {
                    throw Failure("That did not end as the tour expects.", "See the message above.")
                }
            }
            say("\nRead: " + stop.files.joined(separator: "\n      "), .dim)
        }
        say(
            "\nThat is the tour. trace works on any command, and help fault lists more ways to break things."
        )
    }
}
