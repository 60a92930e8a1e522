import StrataDomain
import StrataPresentation

/// Runs commands. They come from the program's arguments, from the lines of a pipe, or from the interactive prompt.
@MainActor
package final class Shell {
    package enum Mode {
        case oneShot, script, interactive
        /// The shell types the commands while the user watches, as in the tour.
        case guided

        package var isForPerson: Bool { self == .interactive || self == .guided }
    }

    package let groups: [any CommandGroup]
    let table: CommandTable
    let console: any Console
    package let host: Host
    let failures: FailureLog
    package var mode = Mode.oneShot
    /// The options that the shell was started with.
    package var options = Invocation()
    package var isLeaving = false
    /// A command line to run after the current command ends. `retry` sets this to the command that failed.
    package var followUp: [String]?
    package let background = BackgroundWork()
    private var memories: [String: ShellMemory] = [:]
    private var cancelRunning: (() -> Void)?
    private var wasInterrupted = false

    package init(groups: [any CommandGroup], console: any Console, host: Host) {
        self.groups = groups + [TraceCommand(), FailureCommands(), ShellCommands()]
        self.console = console
        self.host = host
        table = CommandTable(self.groups)
        failures = FailureLog(folder: host.stateFolder)
        options[.server] = host.defaultServer
    }

    /// Runs the command in `arguments`, or starts a shell if there is no command. Returns the exit status.
    package func run(_ arguments: [String]) async -> Int32 {
        guard let start = try? Invocation(arguments, in: table), start.command == nil, !start.has(.help),
            !start.has(.version)
        else {
            return await interruptibly { await self.execute(arguments) }
        }
        options = Context(start, in: self).options
        mode = console.canAsk ? .interactive : .script
        // Remember the current server now. Another process may change it, and this shell must not switch with it.
        if !options.has(.server) { options[.server] = try? Context(in: self).identity().server.name }
        return await mode == .interactive ? runInteractively() : runScript()
    }

    /// Cancels the running command, as Ctrl-C does. Outside the interactive shell, a second call returns false, which
    /// means that the process should exit. This is needed because some work cannot be cancelled, such as reading from a
    /// pipe.
    package func interrupt() -> Bool {
        if wasInterrupted, mode != .interactive { return false }
        wasInterrupted = true
        cancelRunning?()
        return true
    }

    /// Runs one command, reports its failure, and returns its exit status.
    package func execute(_ words: [String]) async -> Int32 {
        if let traced = TracedLine(words, in: table) { return await execute(traced) }
        let context: Context
        do { context = Context(try Invocation(words, in: table), in: self) } catch { return refuse(error, line: words) }
        console.configure(colour: !context.has(.noColor), verbose: context.has(.verbose))
        await background.endLateRefresh(before: context.invocation.command)

        let status: Int32 = await Trail.$current.withValue(Trail()) {
            guard let failure = await console.showingActivity({ await attempt(context) }) else {
                if let failure = context.sideFailure { record(failure, of: context) }
                return 0
            }
            // A closed pipe is not an error to report: a program such as `head` closes it when it has read enough.
            if case .storage(.closedPipe, _) = failure.error { return 141 }
            context.show(failure: failure)
            record(failure, of: context)
            return failure.code.status
        }
        guard let words = followUp.take() else { return status }
        return await execute(words)
    }

    /// Reports a line that could not be parsed, and returns the exit status.
    @discardableResult
    func refuse(_ misuse: Failure, line: [String] = []) -> Int32 {
        let wantsJSON = options.has(.json) || line.contains(Parameter.json.name)
        if wantsJSON { console.notice(json: misuse.json) } else { console.notice(misuse.lines(width: nil)) }
        return misuse.code.status
    }

    /// Runs `work` in a task that `interrupt()` can cancel.
    func interruptibly<Value: Sendable>(_ work: @escaping @MainActor () async -> Value) async -> Value {
        let task = Task { await work() }
        cancelRunning = task.cancel
        wasInterrupted = false
        return await task.value
    }

    func memory(for identity: Identity) -> ShellMemory {
        let memory = memories[identity.owner] ?? ShellMemory()
        memories[identity.owner] = memory
        return memory
    }

    /// Clears the shell's memory and last failure for one account. If `identity` has no account, clears them for every
    /// account on that server.
    package func forget(_ identity: Identity) {
        func isOwner(_ owner: String) -> Bool {
            identity.accountID == nil ? owner.hasPrefix(identity.owner) : owner == identity.owner
        }
        memories = memories.filter { !isOwner($0.key) }
        failures.forget(ownedBy: isOwner)

    }

    func amended(_ failure: Failure, in context: Context) -> Failure {
        groups.reduce(into: failure) { $1.amend(&$0, context) }
    }

    private func attempt(_ context: Context) async -> Failure? {
        do {
            try await RequestOptions.$current.withValue(try context.requestOptions()) { try await perform(context) }
            return nil
        } catch { return amended(Failure(error), in: context) }
    }

    private func perform(_ context: Context) async throws {
        if context.has(.version) {
            let members = [("version", JSON(host.version))] + (host.edition.map { [("edition", JSON($0))] } ?? [])
            return context.show(
                Sentence(text: "\(host.program) \(host.version)\(host.editionSuffix)", json: JSON(members: members)))
        }
        guard let command = context.invocation.command, !context.has(.help) else {
            return try ShellCommands.help(context)
        }
        // A command with fields is a write. If the user runs it again by hand, `retry` must not repeat the failed run
        // too, or the write would be duplicated. A command with a `retryCheck` detects that itself.
        if command.retryCheck == nil, !command.parameters(.field).isEmpty { failures.withdrawRetry(of: command) }
        do { try await context.run(command) } catch {
            let failure = Failure(error)
            if failure.resumption != nil { return try await context.resume(after: failure) }
            guard try await context.recover(from: failure.error) else { throw failure }
            try await context.run(command)
        }
    }

    private func runScript() async -> Int32 {
        await interruptibly { [self] in
            while !isLeaving {
                switch await console.readLine() {
                case .ended: return 0
                case .interrupted: return 130
                case .tooLong: return refuse(.lineTooLong)
                case .line(let line):
                    let commands: [[String]]
                    // Some editors begin a file with a byte-order mark.
                    do throws(Failure) {
                        commands = try Words.commands(in: String(line.trimmingPrefix("\u{FEFF}")))
                    } catch { return refuse(error) }
                    for words in commands {
                        let status = await execute(words)
                        if status != 0 { return status }
                    }
                }
            }
            return 0
        }
    }
}
