public import StrataDomain

/// One feature's part of the shell: its commands and, if it needs them, its hooks. App lists the groups.
@MainActor
public protocol CommandGroup {
    /// The heading that help shows its commands under. Groups may share one.
    var topic: String { get }
    var commands: [Command] { get }

    /// Options that it adds to every command. There are none by default.
    var globalOptions: [Parameter] { get }
    /// Lets it give better advice with any command's failure. It does nothing by default.
    func amend(_ failure: inout Failure, _ context: Context)
    /// The hooks below are called only in the interactive shell, and do nothing by default.
    func shellDidStart(_ context: Context)
    func willPrompt(_ context: Context)
    func decorate(_ prompt: inout Prompt, _ context: Context)
    /// Returns true if it has removed the cause of the failure, so that the command can go on.
    func recover(from failure: AppError, _ context: Context) async throws -> Bool
    func shellWillEnd(_ context: Context)
}

extension CommandGroup {
    /// None.
    public var globalOptions: [Parameter] { [] }

    /// Does nothing.
    public func amend(_ failure: inout Failure, _ context: Context) {}
    /// Does nothing.
    public func shellDidStart(_ context: Context) {}
    /// Does nothing.
    public func willPrompt(_ context: Context) {}
    /// Does nothing.
    public func decorate(_ prompt: inout Prompt, _ context: Context) {}
    /// Removes no cause.
    public func recover(from failure: AppError, _ context: Context) async throws -> Bool { false }
    /// Does nothing.
    public func shellWillEnd(_ context: Context) {}
}

/// The parts of `user@server (notes)›`.
public struct Prompt {
    package var user: String?
    let server: String
    /// What stands in brackets, such as "offline".
    public var notes: [String] = []

    var text: Text {
        let suffix = notes.isEmpty ? "" : " (\(notes.joined(separator: ", ")))"
        return Text((user.map { $0 + "@" } ?? "") + server, .cyan) + Text(suffix, .yellow) + "› "
    }
}
