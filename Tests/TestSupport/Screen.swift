import Foundation

/// A real terminal: tmux on a socket of its own, running a job-control shell from which Strata is started.
final class Screen {
    private let folder = TemporaryFolder()
    private var server: Child?

    init(_ machine: Machine, arguments: String = "", columns: Int = 100) async throws {
        let variables = ["STRATA_HOME", "STRATA_SERVER"].compactMap { name in machine[name].map { (name, $0) } }
        let environment = Dictionary(
            uniqueKeysWithValues: variables + [
                ("PATH", Project.path), ("PS1", "sh$ "), ("LANG", "C"), ("STRATA", Machine.binary),
                ("HOME", machine.home.path),
            ])
        server = try Child(
            ["tmux", "-u", "-D", "-f", "/dev/null", "-S", folder.path + "/socket"], environment: environment)
        try await eventually("tmux") { folder.entries.contains("socket") }
        try await tmux("new-session", "-d", "-x", "\(columns)", "-y", "120", "dash", "-i")
        try await enter("$STRATA " + arguments, at: "sh$")
    }

    @discardableResult
    func tmux(_ arguments: String...) async throws -> String {
        try await Child(["tmux", "-u", "-S", folder.path + "/socket"] + arguments).end().output
    }

    var text: String { get async throws { try await tmux("capture-pane", "-p").trimmingCharacters(in: .newlines) } }

    func type(_ text: String) async throws { try await tmux("send-keys", "-l", "--", text) }
    func press(_ keys: String...) async throws { for key in keys { try await tmux("send-keys", key) } }

    /// Waits for a prompt, and then types a line at it.
    func enter(_ line: String, at prompt: String = "›") async throws {
        try await wait(forLastLine: prompt)
        let before = try await text
        try await type(line + "\r")
        try await eventually("the line \(line) to be taken") { try await text != before }
    }

    func wait(for expected: String) async throws { try await wait(describing: expected) { $0.contains(expected) } }
    func wait(forLastLine ending: String) async throws { try await wait(describing: ending) { $0.hasSuffix(ending) } }

    private func wait(describing what: String, _ holds: (String) -> Bool) async throws {
        var seen = ""
        try await eventually("“\(what)” in:\n\(seen)") {
            seen = try await text
            return holds(seen)
        }
    }
}
