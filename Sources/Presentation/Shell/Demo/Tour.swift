import Domain

/// A guided walk. It runs real commands in a sandbox, and stops if one does not end as the text says.
@MainActor
enum Tour {
    private struct Stop {
        let title: String
        let story: String
        /// Each line with the exit status that it must have. One that begins with "elsewhere" runs in a second shell.
        let lines: KeyValuePairs<String, Int32>
        let files: [String]
    }

    private static let stops = [
        Stop(
            title: "A validation error",
            story: "Use cases check a form before any request, and report every bad field at once.",
            lines: ["items add name= price=free": 3, "why": 0],
            files: ["Sources/Domain/Items/ItemInput.swift", "Sources/Presentation/Models/Core/FieldWording.swift"]),
        Stop(
            title: "A 404",
            story:
                "A failure changes its type at each layer. The mapper knows the operation, so it knows what was missing.",
            lines: ["user 42": 6, "why": 0],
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
            title: "A retry",
            story:
                "The server saves this write and then drops the reply. The second attempt has the same idempotency key, so there is one item.",
            lines: [
                "fault drop-after --times 1": 0, "items add name='Tour Teapot' price=24 --verbose": 0,
                "search teapot": 0,
            ],
            files: ["Sources/Infrastructure/HTTP/Middleware/Retry.swift"]),
        Stop(
            title: "An offline write",
            story: "A write is on disk before anything is sent. It shows at once, and a sync delivers it.",
            lines: ["items edit @1 tags=kitchen --offline": 0, "outbox": 0, "sync": 0],
            files: ["Sources/Domain/Offline/OutboxEntry.swift", "Sources/Domain/Offline/OutboxSender.swift"]),
        Stop(
            title: "A conflict",
            story:
                "Another shell changes the price behind your back. An edit of another field would merge; this one shows both values.",
            lines: [
                "elsewhere search teapot": 0, "elsewhere items edit @1 price=30": 0, "items edit @1 price=19": 7,
                "why": 0,
            ],
            files: ["Sources/Domain/Offline/Merge.swift"]),
    ]

    static func run(_ context: Context) async throws(UserMessage) {
        let sandbox = context.shell.host.makeSandbox()
        let shells = (0..<2).map { _ in
            Shell(provider: sandbox.provider, terminal: context.terminal, host: context.shell.host)
        }
        for shell in shells { (shell.mode, shell.options["--no-color"]) = (.tour, context.options["--no-color"]) }
        do {
            try await walk(shells[0], elsewhere: shells[1], context)
        } catch {
            await sandbox.remove()
            throw error
        }
        await sandbox.remove()
    }

    private static func walk(_ shell: Shell, elsewhere: Shell, _ context: Context) async throws(UserMessage) {
        func say(_ paragraph: String, _ tint: Text.Tint = .plain) {
            context.terminal.output(Text.wrapping(paragraph, to: context.terminal.width, tint))
        }
        say("This tour runs real commands on a throwaway server and account. Nothing of yours is touched.")
        let login = LoginViewModel(try Context(try Invocation([]), in: shell).app().login)
        await login.login(name: "demo@example.com", password: Password("demo-password"))
        _ = try login.result()

        for (number, stop) in stops.enumerated() {
            if context.canAsk, !context.has("--yes") {
                say("")
                let answer = await context.terminal.editLine(prompt: Text("Enter goes on, Ctrl-C leaves", .dim) + " ")
                guard case .line = answer else { return }
            }
            say("\n\(number + 1) of \(stops.count): \(stop.title)", .bold)
            say(stop.story + "\n")
            for (line, expected) in stop.lines {
                let command = String(line.trimmingPrefix("elsewhere "))
                context.terminal.output([
                    Text(command == line ? "tour" : "elsewhere", .cyan) + "› " + Text(command, .bold)
                ])
                let status = await (command == line ? shell : elsewhere).execute(try Words.commands(in: command)[0])
                if Task.isCancelled { throw UserMessage(.cancelled) }
                guard status == expected else {
                    throw UserMessage("That did not end as the tour expects.", "See the message above.")
                }
            }
            say("\nRead: " + stop.files.joined(separator: "\n      "), .dim)
        }
        say(
            "\nThat is the tour. docs/architecture.md follows the 404 file by file; help fault lists more ways to break things."
        )
    }
}
