package import Domain

/// One feature's part of the shell: its commands and, if it needs them, its hooks. App lists the groups.
@MainActor
package protocol CommandGroup {
    /// The heading that help shows its commands under. Groups may share one.
    var topic: String { get }
    var commands: [Command] { get }

    /// Options that it adds to every command. There are none by default.
    var globalOptions: [Parameter] { get }
    /// Lets it give better advice with any command's failure. It does nothing by default.
    func amend(_ failure: inout Failure)
    /// The hooks below are called only in the interactive shell, and do nothing by default.
    func shellDidStart(_ context: Context)
    func willPrompt(_ context: Context)
    func decorate(_ prompt: inout Prompt, _ context: Context)
    /// Returns true if it has removed the cause of the failure, so that the command can go on.
    func recover(from failure: AppError, _ context: Context) async throws -> Bool
    func shellWillEnd(_ context: Context)
}

extension CommandGroup {
    package var globalOptions: [Parameter] { [] }

    package func amend(_ failure: inout Failure) {}
    package func shellDidStart(_ context: Context) {}
    package func willPrompt(_ context: Context) {}
    package func decorate(_ prompt: inout Prompt, _ context: Context) {}
    package func recover(from failure: AppError, _ context: Context) async throws -> Bool { false }
    package func shellWillEnd(_ context: Context) {}
}

/// The parts of `user@server (notes)›`.
package struct Prompt {
    package var user: String?
    let server: String
    package var notes: [String] = []

    var text: Text {
        let suffix = notes.isEmpty ? "" : " (\(notes.joined(separator: ", ")))"
        return Text((user.map { $0 + "@" } ?? "") + server, .cyan) + Text(suffix, .yellow) + "› "
    }
}
