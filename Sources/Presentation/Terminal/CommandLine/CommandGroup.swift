public import StrataDomain

/// The commands of one feature, and optional hooks into the shell. The App module lists all the groups.
@MainActor
public protocol CommandGroup {
    /// The heading under which `help` lists these commands. Several groups may use the same topic.
    var topic: String { get }
    var commands: [Command] { get }

    /// Options that this group adds to every command. There are none by default.
    var globalOptions: [Parameter] { get }
    /// Lets the group improve the message or advice when any command fails. Does nothing by default.
    func amend(_ failure: inout Failure, _ context: Context)
    /// This hook and the ones below it are called only in the interactive shell, and do nothing by default.
    func shellDidStart(_ context: Context)
    func willPrompt(_ context: Context)
    func decorate(_ prompt: inout Prompt, _ context: Context)
    /// Returns true if the group has fixed the cause of the failure, so that the command can run again.
    func recover(from failure: AppError, _ context: Context) async throws -> Bool
    func shellWillEnd(_ context: Context)
}

extension CommandGroup {
    public var globalOptions: [Parameter] { [] }

    public func amend(_ failure: inout Failure, _ context: Context) {}
    public func shellDidStart(_ context: Context) {}
    public func willPrompt(_ context: Context) {}
    public func decorate(_ prompt: inout Prompt, _ context: Context) {}
    public func recover(from failure: AppError, _ context: Context) async throws -> Bool { false }
    public func shellWillEnd(_ context: Context) {}
}

/// The parts of the prompt, which is shown as `user@server (notes)›`.
public struct Prompt {
    package var user: String?
    let server: String
    /// Short status words that are shown in parentheses, such as "offline".
    public var notes: [String] = []

    var text: Text {
        let suffix = notes.isEmpty ? "" : " (\(notes.joined(separator: ", ")))"
        return Text((user.map { $0 + "@" } ?? "") + server, .cyan) + Text(suffix, .yellow) + "› "
    }
}
