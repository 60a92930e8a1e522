package import StrataDomain
package import StrataPresentation

/// What one command has to work with: its arguments, its server's use cases, and the console.
@MainActor
public final class Context {
    package let shell: Shell
    package var invocation: Invocation
    /// The shell's options, with the line's own on top.
    private(set) var options: Invocation
    /// A failure that did not fail the command. `why` can explain it.
    package var sideFailure: Failure?
    /// While Tab is answered: as much of the value as has been typed.
    package var typedValue = ""
    /// Set once the command has turned to a server.
    private(set) var knownIdentity: Identity?
    lazy var newKey = uniqueID()

    package init(_ invocation: Invocation = Invocation(), in shell: Shell) {
        self.shell = shell
        self.invocation = invocation
        options = shell.options
        // Trust that was given for one server is not given to another.
        for option in Parameter.serverOptions where invocation.has(.server) { options[option] = nil }
        options.arguments += invocation.globalArguments
    }

    /// What was typed for a parameter, if it was given.
    public subscript(parameter: Parameter) -> String? { invocation[parameter] ?? options[parameter] }
    /// Whether a parameter was given.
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

    /// The use case for this command's server and account.
    public func useCase<UseCase>(_ provider: Provider<UseCase>) throws -> UseCase {
        _ = try identity()
        return try provider(connection)
    }

    package func memory() throws -> ShellMemory { shell.memory(for: try identity()) }

    /// The view model of this type. It lives as long as the shell stays with this account, as a screen's would.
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

    /// The whole number that was given for a parameter. Anything else is wrong usage.
    public func number(_ parameter: Parameter, in range: ClosedRange<Int> = 0...Int.max) throws -> Int? {
        guard let text = self[parameter] else { return nil }
        guard let number = Int(text), range.contains(number) else {
            throw invocation.misuse(
                "\(parameter.name) must be a whole number\(range.upperBound == .max ? "" : " up to \(range.upperBound)")."
            )
        }
        return number
    }

    /// Prints a result: as text or, with `--json`, as JSON.
    public func show(_ view: some View) {
        if has(.json) {
            console.output(json: view.json)
        } else {
            console.output(view.lines(width: console.width))
        }
        view.notices.forEach(console.notice)
    }

    /// Runs `load`, and displays what it leaves in the model.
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

    /// Lets a person remove the cause of a failure, as by signing in again. Returns whether they have.
    package func recover(from error: AppError?) async throws -> Bool {
        guard let error, shell.mode == .interactive else { return false }
        for group in shell.groups where try await group.recover(from: error, self) { return true }
        return false
    }
}

extension Context {
    /// Goes on from a failure once a person has removed its cause. If they do not, it is still this failure that is
    /// thrown, so that `retry` goes on from it.
    func resume(after failure: Failure) async throws {
        guard (try? await recover(from: failure.error)) == true else { throw failure }
        shell.followUp = lineToResume(after: failure)
    }

    /// The failure's `resumption`, on this command's server.
    package func lineToResume(after failure: Failure) -> [String]? { failure.resumption.map(onThisServer) }

    func onThisServer(_ words: [String]) -> [String] {
        var server = Invocation()
        server.arguments = invocation.arguments.filter { Parameter.serverOptions.contains($0.parameter) }
        return words + server.words
    }
}

extension Invocation {
    /// As `ServerProfile.settings` names them.
    package var serverSettings: [String: String] {
        ["ca": self[.ca]?.asAbsolutePath, "pin": self[.pin], "allow_http": self[.allowHTTP]].compactMapValues { $0 }
    }
}
