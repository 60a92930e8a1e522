import Domain

/// What one command has to work with: its arguments, its server's use cases, and the terminal.
@MainActor
final class Context {
    let shell: Shell
    var invocation: Invocation
    /// The shell's options, with the line's own on top.
    let options: [String: String]
    /// A failure that did not fail the command, such as what kept a write in the outbox. `why` can explain it.
    var sideFailure: UserMessage?
    private(set) var opened: UseCases?

    init(_ invocation: Invocation, in shell: Shell) {
        self.shell = shell
        self.invocation = invocation
        // Trust that was given for one server is not given to another.
        var options = shell.options.filter { !invocation.has("--server") || !Command.serverOptions.contains($0.key) }
        for (option, _) in Command.options { options[option.name] = invocation[option.name] ?? options[option.name] }
        self.options = options
    }

    subscript(name: String) -> String? { invocation[name] }
    func has(_ option: String) -> Bool { options[option] != nil || invocation.has(option) }

    var terminal: Terminal { shell.terminal }
    var memory: ShellMemory { shell.memory(for: opened) }

    /// A person is served by the stored copy and the outbox. A script must be able to trust exit status 0.
    var policy: OfflinePolicy { has("--offline") ? .always : shell.mode.servesPerson ? .whenUnreachable : .never }

    func app() throws(UserMessage) -> UseCases {
        do {
            let useCases = try shell.useCases(with: options)
            opened = useCases
            return useCases
        } catch { throw UserMessage(noting: error) }
    }

    /// Refuses before any question is asked.
    func app(with feature: Feature) throws(UserMessage) -> UseCases {
        let app = try app()
        do { try app.capabilities.require(feature) } catch { throw UserMessage(noting: error) }
        return app
    }

    func requestOptions() throws(UserMessage) -> RequestOptions {
        guard let text = options["--timeout"] else { return RequestOptions(isOffline: has("--offline")) }
        guard let seconds = Double(text), seconds > 0, seconds <= 86_400 else {
            throw invocation.misuse("--timeout takes a number of seconds, above 0 and up to 86400.")
        }
        return RequestOptions(timeout: .seconds(seconds), isOffline: has("--offline"))
    }

    func number(_ name: String, in range: ClosedRange<Int> = 0...Int.max) throws(UserMessage) -> Int? {
        guard let text = self[name] else { return nil }
        guard let number = Int(text), range.contains(number) else {
            throw invocation.misuse(
                "\(name) must be a whole number\(range.upperBound == .max ? "" : " up to \(range.upperBound)").")
        }
        return number
    }

    /// The id behind `ITEM`. It replaces an `@N` in the line, so that `retry` means the same item.
    func itemID() throws(UserMessage) -> ItemID {
        let text = self["ITEM"] ?? ""
        guard text.hasPrefix("@"), let row = Int(text.dropFirst()) else { return ItemID(text) }
        guard shell.mode != .oneShot else {
            throw UserMessage("\(text) works only inside the shell.", "Give the item's id.")
        }
        _ = try app()
        guard (0..<memory.rows.count).contains(row &- 1) else {
            throw UserMessage("The last table has no row \(row).", "Run items list or search first.")
        }
        invocation.set("ITEM", to: memory.rows[row - 1].description)
        return memory.rows[row - 1]
    }

    var itemInput: ItemInput { ItemField.allCases.reduce(into: [:]) { $0[$1] = self[$1.rawValue] } }

    func show(_ view: some View) {
        if has("--json") {
            terminal.output(json: view.json)
        } else {
            terminal.output(view.lines(width: terminal.width))
        }
        view.notices.forEach(terminal.notice)
    }

    /// The line that goes on from a failure, on this command's server.
    func resumption(after failure: UserMessage) -> [String]? { failure.resumption.map { $0 + invocation.serverWords } }

    /// Has the shell go on from a failure as soon as this command has returned.
    func resume(after failure: UserMessage) { shell.followUp = resumption(after: failure) }

    func show(failure: UserMessage) {
        terminal.notice(has("--json") ? [Text(failure.json.text)] : failure.lines(width: nil))
    }
}

extension ViewModel {
    /// What the last load gave, for a command that has waited for it.
    func result() throws(UserMessage) -> Content {
        guard case .loaded(let content) = state else { throw state.failure ?? UserMessage(.cancelled) }
        return content
    }
}
