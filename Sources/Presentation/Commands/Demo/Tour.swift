package import StrataDomain
import StrataPresentation
package import StrataTerminal

/// A guided walk. It runs real commands in a sandbox, and stops if one does not end as the text says.
package struct Tour: CommandGroup {
    /// A whole app with a demo server and files of its own.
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

    package struct Stop {
        let title: String
        let story: String
        /// Each line with the exit status that it must have. One that begins with "elsewhere" runs in a second shell.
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
            title: "One edit, down and back",
            story:
                "A command fills a view model in. That calls a use case, which checks the rules and asks a repository. "
                + "The repository makes the request, and its answer comes back as the view model's state.",
            lines: ["items list --per-page 3": 0, "trace items edit @1 price=12": 0],
            files: ["docs/architecture.md, which follows this command through the small app, scripts/run --plain"]),
        Stop(
            title: "A validation error",
            story: "Use cases check a form before any request, and report every bad field at once.",
            lines: ["items add name= price=free": 3, "why": 0],
            files: ["Sources/Domain/Items/ItemRules.swift", "Sources/Presentation/Models/Core/FieldWording.swift"]),
        Stop(
            title: "A 404",
            story:
                "A failure changes its type twice: a NetworkError becomes an AppError, and that a UserMessage. Each time one case of a switch does it.",
            lines: ["user 42": 6, "why --code": 0],
            files: ["Sources/Data/Core/ErrorMapper.swift", "Sources/Presentation/Models/Core/ErrorWording.swift"]),
        Stop(
            title: "An expired token",
            story: "The 401 never reaches you: one refresh is made, and the request is replayed.",
            lines: ["fault expired": 0, "whoami --verbose": 0],
            files: [
                "Sources/Infrastructure/HTTP/Middleware/Authentication.swift",
                "Sources/Infrastructure/Credentials/TokenRefresher.swift",
            ]),
        Stop(
            title: "An outage",
            story:
                "A failure that outlasts the automatic attempts reaches you. Once it is over, retry runs the command again.",
            lines: ["fault status 500": 0, "user 1": 9, "fault clear": 0, "retry": 0],
            files: ["Sources/Presentation/Terminal/CommandLine/FailureCommands.swift"]),
        Stop(
            title: "A lost reply",
            story:
                "The server saves this write and then drops the reply. The second attempt has the same idempotency key, so there is one item.",
            lines: [
                "fault drop-after --times 1": 0, "items add name='Tour Teapot' price=24 --verbose": 0,
                "search teapot": 0,
            ],
            files: ["Sources/Infrastructure/HTTP/Middleware/Retry.swift"]),
    ]

    /// How the tour ends in an app that does not merge.
    package static let conflict = Stop(
        title: "A conflict",
        story:
            "Another shell changes the price behind your back. Your edit is based on what you saw, so it is refused.",
        lines: [
            "elsewhere search teapot": 0, "elsewhere items edit @1 price=30": 0, "items edit @1 price=19": 7, "why": 0,
        ],
        files: ["Sources/Data/Items/RemoteItemRepository.swift"])

    private let stops: [Stop]
    private let makeSandbox: () -> Sandbox

    package init(endingWith lastStops: [Stop], makeSandbox: @escaping () -> Sandbox) {
        stops = Self.firstStops + lastStops
        self.makeSandbox = makeSandbox
    }

    package let topic = "Learning"

    package var commands: [Command] {
        [Command("tour", [], "Watch a success, and then failures, cross the layers.", run: run)]
    }

    private func run(_ context: Context) async throws {
        let sandbox = makeSandbox()
        do { try await walk(in: sandbox, context) } catch {
            await sandbox.remove()
            throw error
        }
        await sandbox.remove()
    }

    private func walk(in sandbox: Sandbox, _ context: Context) async throws {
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

        say("This tour runs real commands on a throwaway server and account. Nothing of yours is touched.")
        let login = LoginViewModel(try Context(in: shell).useCase(sandbox.login))
        await login.login(name: "demo@example.com", password: Password("demo-password"))
        _ = try login.result()

        for (number, stop) in stops.enumerated() {
            if context.canAsk, !context.has(.yes) {
                say("")
                let answer = await context.console.ask(Text("Enter goes on, Ctrl-C leaves", .dim) + " ", offering: "")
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
