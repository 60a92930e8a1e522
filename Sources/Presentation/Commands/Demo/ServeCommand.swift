package import StrataTerminal

/// The `serve` command, which runs only the demo server, so that other processes can connect to it.
package struct ServeCommand: CommandGroup {
    private let port = Parameter.option(
        "--port", "N", summary: "The port to listen on. The default is 8080, and 0 chooses a free port.")
    private let faults = Parameter.option("--faults", summary: "Let clients inject failures through the /faults route.")
    private let start: (_ port: Int, _ allowsFaults: Bool) throws -> String
    private let exit: (Int32) -> Void

    /// `start` starts the server and returns its URL.
    package init(start: @escaping (_ port: Int, _ allowsFaults: Bool) throws -> String, exit: @escaping (Int32) -> Void)
    {
        self.start = start
        self.exit = exit
    }

    package let topic = "Servers"

    package var commands: [Command] {
        [
            Command(
                "serve", [port, faults], "Run the demo server alone, on loopback.",
                detail: "It prints its URL first.",
                example: "serve --port 0 --faults", run: run)
        ]
    }

    private func run(_ context: Context) async throws {
        guard context.shell.mode == .oneShot else {
            throw Failure(
                "serve needs a process of its own.", "Run \(context.shell.host.program) serve in another terminal.")
        }
        let url = try start(try context.number(port, in: 0...65_535) ?? 8_080, context.has(faults))
        context.show(Sentence(text: url, json: ["url": JSON(url)]))
        context.console.hint("Sign in as demo@example.com with the password demo-password. Ctrl-C stops.")
        // Wait for Ctrl-C. This stream never yields, so the loop ends only when the task is cancelled.
        for await _ in AsyncStream<Void>(Void.self, { _ in }) {}
        exit(130)
    }
}
