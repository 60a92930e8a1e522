import StrataDomain
import StrataPresentation

extension Parameter {
    /// Give this option to each command that calls `Context.idempotencyKey`.
    public static let key = option("--key", "KEY", summary: "Adds that have the same key are saved only once.")
}

extension Context {
    /// The value of `--key`, or else a new key. If the command's outcome is unknown, `retry` uses the same key again.
    public var idempotencyKey: String { self[.key] ?? newKey }

    func run(_ command: Command) async throws {
        do { try await command.run(self) } catch {
            let mayBeSaved =
                if case .outcomeUnknown = (error as? UserMessage)?.error ?? error as? AppError { true } else { false }
            // `retry` runs the recorded command line, so the key must be on that line.
            if mayBeSaved, command.parameters.contains(.key) { invocation[.key] = idempotencyKey }
            throw error
        }
    }
}
