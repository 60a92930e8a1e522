import StrataDomain
import StrataPresentation

extension Parameter {
    /// Add this option to each command that uses `Context.idempotencyKey`.
    public static let key = option("--key", "KEY", summary: "Adds that have the same key are saved only once.")
}

// Gives a command an idempotency key, so that the server saves a repeated write only once.
extension Context {
    /// The value of `--key`, or a new idempotency key. If the command's outcome is unknown, `retry` reuses the key.
    public var idempotencyKey: String { self[.key] ?? newKey }

    func run(_ command: Command) async throws {
        do { try await command.run(self) } catch {
            let mayBeSaved =
                if case .outcomeUnknown = (error as? UserMessage)?.error ?? error as? AppError { true } else { false }
            // `retry` runs the recorded command line, so the idempotency key must be added to that line.
            if mayBeSaved, command.parameters.contains(.key) { invocation[.key] = idempotencyKey }
            throw error
        }
    }
}
