package import Domain

/// Runs commands: one from the arguments, each line of a pipe, or whatever a person types.
@MainActor
package final class Shell {
    enum Mode {
        case oneShot, script, interactive, tour

        var servesPerson: Bool { self == .interactive || self == .tour }
    }

    /// What the shell needs from the program around it.
    package struct Host {
        let version: String
        let environment: [String: String]
        let historyPath: String
        /// Starts the demo server, and returns its URL.
        let serve: (_ port: Int, _ allowsFaults: Bool) throws(AppError) -> String
        /// A whole app with a demo server and files of its own, and the way to throw it away.
        let makeSandbox: () -> (provider: any UseCaseProvider, remove: () async -> Void)
        /// Finishes what must not be cut off when a signal ends the process.
        let prepareToEnd: @Sendable () async -> Void

        package init(
            version: String, environment: [String: String], historyPath: String,
            serve: @escaping (Int, Bool) throws(AppError) -> String,
            makeSandbox: @escaping () -> (provider: any UseCaseProvider, remove: () async -> Void),
            prepareToEnd: @escaping @Sendable () async -> Void
        ) {
            self.prepareToEnd = prepareToEnd
            (self.version, self.environment, self.historyPath) = (version, environment, historyPath)
            (self.serve, self.makeSandbox) = (serve, makeSandbox)
        }
    }

    let provider: any UseCaseProvider
    let terminal: Terminal
    let host: Host
    var mode = Mode.oneShot
    /// The options that the shell was started with.
    var options: [String: String] = [:]
    var isLeaving = false
    var lastFailure: RecordedFailure?
    /// A command that the running one has asked to have run in its place.
    var followUp: [String]?
    /// A read whose stored copy has been shown, and whose answer is still awaited.
    var lateRefresh: Task<Void, Never>?
    var watcher: Task<Void, Never>?
    lazy var backgroundSync = BackgroundSync(shell: self)
    private var memories: [String?: ShellMemory] = [:]
    private var cancelRunning: (() -> Void)?
    private var wasInterrupted = false

    package init(provider: any UseCaseProvider, terminal: Terminal, host: Host) {
        self.provider = provider
        self.terminal = terminal
        self.host = host
    }

    /// Returns the exit status.
    package func run(_ arguments: [String]) async -> Int32 {
        terminal.handleSignals(interrupt: { Task { @MainActor in self.interrupt() } }, prepareToEnd: host.prepareToEnd)
        options["--server"] = host.environment["STRATA_SERVER"].flatMap { $0.isEmpty ? nil : $0 }
        guard Invocation.splitName(from: arguments).name.isEmpty, let start = try? Invocation(arguments),
            !start.has("--help"),
            !start.has("--version")
        else {
            return await interruptibly { await self.execute(arguments) }
        }
        options = Context(start, in: self).options
        if options["--server"] == nil { options["--server"] = try? provider.servers.list().current }
        mode = terminal.canAsk ? .interactive : .script
        return await mode == .interactive ? converse() : runScript()
    }

    /// Runs one command, reports its failure, and returns its exit status.
    func execute(_ words: [String]) async -> Int32 {
        let context: Context
        do { context = Context(try Invocation(words), in: self) } catch { return refuse(error, line: words) }
        terminal.state.update {
            ($0.wantsColour, $0.isVerbose) = (!context.has("--no-color"), context.has("--verbose"))
        }
        // These two are about that refresh. Any other command means that the user has moved on.
        if !["why", "retry"].contains(context.invocation.command?.name) { lateRefresh?.cancel() }
        await lateRefresh?.wait()
        lateRefresh = nil

        let status: Int32 = await Trail.$current.withValue(Trail()) {
            guard let failure = await terminal.showingActivity({ await attempt(context) }) else {
                if let failure = context.sideFailure { record(failure, of: context) }
                return 0
            }
            // A closed pipe is how `head` says that it has seen enough.
            if case .storage(.closedPipe, _) = failure.error { return 141 }
            context.show(failure: failure)
            record(failure, of: context)
            return failure.code.status
        }
        guard let words = followUp.take() else { return status }
        return await execute(words)
    }

    /// Reports a line that could not be read.
    func refuse(_ misuse: UserMessage, line: [String]) -> Int32 {
        let wantsJSON = options["--json"] != nil || line.contains("--json")
        terminal.notice(wantsJSON ? [Text(misuse.json.text)] : misuse.lines(width: nil))
        return misuse.code.status
    }

    /// Runs `work` so that Ctrl-C cancels it.
    func interruptibly<Value: Sendable>(_ work: @escaping @MainActor () async -> Value) async -> Value {
        let task = Task { await work() }
        (cancelRunning, wasInterrupted) = (task.cancel, false)
        return await task.value
    }

    func useCases(with options: [String: String]) throws(AppError) -> UseCases {
        var server = try provider.servers.server(options["--server"])
        server.authorityFile = options["--ca"] ?? server.authorityFile
        server.pin = options["--pin"] ?? server.pin
        server.allowsHTTP = server.allowsHTTP || options["--allow-http"] != nil
        return try provider.useCases(for: server)
    }

    func memory(for app: UseCases?) -> ShellMemory {
        let memory = memories[app?.owner] ?? ShellMemory()
        memories[app?.owner] = memory
        return memory
    }

    func forgetMemory(of app: UseCases) { memories[app.owner] = nil }

    /// Before the account or the server changes, nothing may go on working for the old one.
    func stopBackgroundWork() async {
        for task in [watcher, lateRefresh] {
            task?.cancel()
            await task?.value
        }
        (watcher, lateRefresh) = (nil, nil)
        await backgroundSync.stop()
    }

    private func attempt(_ context: Context) async -> UserMessage? {
        do throws(UserMessage) {
            let options = try context.requestOptions()
            return await RequestOptions.$current.withValue(options) {
                do throws(UserMessage) { try await perform(context) } catch { return error }
                return nil
            }
        } catch { return error }
    }

    private func perform(_ context: Context) async throws(UserMessage) {
        if context.has("--version") {
            return context.show(Sentence(text: "strata " + host.version, json: ["version": JSON(host.version)]))
        }
        guard let command = context.invocation.command, !context.has("--help") else {
            return try ShellCommands.help(context)
        }
        do { try await command.run(context) } catch {
            guard try await context.signInAgain(after: error.error) else { throw error }
            // A write that is in the outbox is sent on, and never made a second time.
            if error.resumption != nil { context.resume(after: error) } else { try await command.run(context) }
        }
    }

    private func runScript() async -> Int32 {
        await interruptibly { [self] in
            while !isLeaving {
                let input = await terminal.readLine()
                if input == .tooLong { return refuse(.lineTooLong, line: []) }
                guard case .line(let line) = input else { return input == .ended ? 0 : 130 }
                do throws(UserMessage) {
                    // Some editors begin a file with a byte-order mark.
                    for words in try Words.commands(in: String(line.trimmingPrefix("\u{FEFF}"))) {
                        if case let status = await execute(words), status != 0 { return status }
                    }
                } catch { return refuse(error, line: []) }

            }
            return 0
        }
    }

    private func interrupt() {
        // Work that cannot be cancelled, such as a read from a pipe, gives way to a second Ctrl-C.
        if wasInterrupted, mode != .interactive { terminal.exit(130) }
        wasInterrupted = true
        cancelRunning?()
    }
}

extension UseCases {
    /// The server and the account. With no one signed in, it is a prefix of every account's on that server.
    var owner: String { "\(server.identity) \(accountID ?? "")" }
}
