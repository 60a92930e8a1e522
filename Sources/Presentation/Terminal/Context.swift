package import StrataDomain
package import StrataPresentation

/// Gives a running command everything that it needs: its arguments, the use cases for its server, and the console.
@MainActor
public final class Context {
    package let shell: Shell
    package var invocation: Invocation
    /// The options that the shell was started with, overridden by the global options on this command line.
    private(set) var options: Invocation
    /// A failure that occurred although the command succeeded. The shell records it, so that `why` can explain it.
    package var sideFailure: Failure?
    /// During Tab completion, the part of the value that the user has typed so far.
    package var typedValue = ""
    /// The server and account. Nil until the command first needs them.
    private(set) var knownIdentity: Identity?
    lazy var newKey = uniqueID()

    package init(_ invocation: Invocation = Invocation(), in shell: Shell) {
        self.shell = shell
        self.invocation = invocation
        options = shell.options
        // If this line names its own server, drop the shell's server options. Trust settings such as `--ca` apply only
        // to the server that they were given for.
        for option in Parameter.serverOptions where invocation.has(.server) { options[option] = nil }
        options.arguments += invocation.globalArguments
    }

    /// The value that the user gave for a parameter, or nil if the parameter was not given.
    public subscript(parameter: Parameter) -> String? { invocation[parameter] ?? options[parameter] }
    public func has(_ parameter: Parameter) -> Bool { self[parameter] != nil }

    package var console: any Console { shell.console }

    package var connection: Connection {
        Connection(
            server: options[.server], settings: options.serverSettings, isForPerson: shell.mode.isForPerson,
            addedOptions: Set(shell.table.addedOptions.filter(has).map(\.name)))
    }

    package func identity() throws -> Identity {
        let identity = try knownIdentity ?? shell.host.identify(connection)
        knownIdentity = identity
        return identity
    }

    /// Returns the use case for this command's server and account.
    public func useCase<UseCase>(_ provider: Provider<UseCase>) throws -> UseCase {
        _ = try identity()
        return try provider(connection)
    }

    package func memory() throws -> ShellMemory { shell.memory(for: try identity()) }

    /// Returns the view model of this type, and calls `make` if there is none yet. The shell keeps the model between
    /// commands for this account, in the way that a screen keeps its view model.
    public func model<Model: AnyObject>(_ make: () throws -> Model) throws -> Model {
        try memory().object(for: connection, make)
    }

    func requestOptions() throws -> RequestOptions {
        guard let text = self[.timeout] else { return RequestOptions() }
        guard let seconds = Double(text), seconds > 0, seconds <= 86_400 else {
            throw invocation.misuse("--timeout takes a number of seconds, above 0 and up to 86400.")
        }
        return RequestOptions(timeout: .seconds(seconds))
    }

    /// Returns the parameter's value as an integer, or nil if it was not given. Throws a usage error if the value is
    /// not an integer in `range`.
    public func number(_ parameter: Parameter, in range: ClosedRange<Int> = 0...Int.max) throws -> Int? {
        guard let text = self[parameter] else { return nil }
        guard let number = Int(text), range.contains(number) else {
            throw invocation.misuse(
                "\(parameter.name) must be a whole number\(range.upperBound == .max ? "" : " up to \(range.upperBound)")."
            )
        }
        return number
    }

    /// Prints a result as text, or as JSON if `--json` was given.
    public func show(_ view: some View) {
        if has(.json) {
            console.output(json: view.json)
        } else {
            console.output(view.lines(width: console.width))
        }
        view.notices.forEach(console.notice)
    }

    /// Runs `load`, and displays the result that it stores in `model`.
    package func read<Value: Equatable>(
        _ model: ViewModel<Snapshot<Value>>, load: @escaping @MainActor () async -> Void,
        display: (Snapshot<Value>) throws -> Void
    ) async throws {
        if shell.mode.isForPerson { return try await readShowingCopyFirst(model, load: load, display: display) }
        await load()
        let snapshot = try model.result()
        try display(snapshot)
        showSource(of: snapshot)
    }

    package func show(failure: Failure) {
        let failure = shell.amended(failure, in: self)
        if has(.json) {
            console.notice(json: failure.json)
        } else {
            console.notice(failure.lines(forPerson: console.canAsk))
        }
    }

    /// Lets the user of an interactive shell fix the cause of a failure, for example by signing in again. Returns
    /// whether the cause was fixed.
    package func recover(from error: AppError?) async throws -> Bool {
        guard let error, shell.mode == .interactive else { return false }
        for group in shell.groups where try await group.recover(from: error, self) { return true }
        return false
    }
}

extension Context {
    /// Lets the user fix the cause of the failure, and then schedules the failure's `resumption` command. If the cause
    /// is not fixed, the original failure is thrown, so that `retry` can resume from it later.
    func resume(after failure: Failure) async throws {
        guard (try? await recover(from: failure.error)) == true else { throw failure }
        shell.followUp = lineToResume(after: failure)
    }

    /// Returns the failure's `resumption` command, with this command's server options added.
    package func lineToResume(after failure: Failure) -> [String]? { failure.resumption.map(onThisServer) }

    func onThisServer(_ words: [String]) -> [String] {
        var server = Invocation()
        server.arguments = invocation.arguments.filter { Parameter.serverOptions.contains($0.parameter) }
        return words + server.words
    }
}

extension Invocation {
    /// The server options on this line, with the dictionary keys that `ServerProfile.settings` uses.
    package var serverSettings: [String: String] {
        ["ca": self[.ca]?.asAbsolutePath, "pin": self[.pin], "allow_http": self[.allowHTTP]].compactMapValues { $0 }
    }
}
