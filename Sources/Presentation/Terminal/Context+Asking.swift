import Foundation
package import StrataDomain
package import StrataPresentation

// Methods that ask the user questions. They ask only at a terminal, and Ctrl-C or Ctrl-D cancels the command.
extension Context {
    package var canAsk: Bool { console.canAsk && shell.mode != .guided }

    /// Returns the argument, and asks for it if it is missing. If the user cannot be asked, returns an empty string,
    /// which the Domain layer then reports as invalid.
    @discardableResult
    package func argument(_ parameter: Parameter, orAsk question: String) async throws -> String {
        if !has(parameter), canAsk { try await ask(question, for: parameter) }
        return self[parameter] ?? ""
    }

    /// Asks for an argument. The current value is filled in for the user to edit.
    package func ask(_ question: String, for parameter: Parameter) async throws {
        let input = await console.ask(Text(question + ": "), offering: self[parameter] ?? "") { typed in
            DispatchQueue.main.sync { Completer(context: self).complete(answer: typed, for: parameter) }
        }
        invocation[parameter] = try answer(input)
    }

    /// After a validation error, asks the user again for the invalid fields. The other arguments are kept.
    /// - Returns: Whether the user was asked, so that there is something new to submit.
    package func askAgain(for fields: [Parameter], after message: UserMessage?) async throws -> Bool {
        guard canAsk, !has(.json), let message, case .invalidInput(let errors) = message.error else { return false }
        let refused = fields.filter { errors.map(\.field).contains($0.name) }
        guard !refused.isEmpty else { return false }
        show(failure: Failure(message))
        shell.record(Failure(message), of: self)
        for field in refused { try await ask(field.name.capitalizedFirst, for: field) }
        return true
    }

    /// Throws a usage error if there is no terminal to ask for confirmation and `--yes` was not given.
    package func requireWayToConfirm() throws {
        guard canAsk || has(.yes) else {
            throw invocation.misuse("There is no terminal to ask for confirmation, so this command needs --yes.")
        }
    }

    package func confirmDeleting(_ name: String) async -> Bool {
        await confirm("Delete “\(Text(name).truncated(to: 50).plain)”?")
    }

    package func answer(to question: String) async throws -> String {
        try answer(await console.ask(Text(question), offering: ""))
    }

    /// Asks a yes-or-no question. Returns true if `--yes` was given, and false if the user cannot be asked.
    public func confirm(_ question: String) async -> Bool {
        if has(.yes) { return true }
        guard canAsk, case .line(let answer) = await console.ask(Text(question + " [y/N] "), offering: "") else {
            return false
        }
        return ["y", "yes"].contains(answer.trimmed.lowercased())
    }

    /// Throws `refusal` unless the user confirms. `refusal` should say what was not done, and how a script can confirm.
    package func require(_ question: String, else refusal: Failure) async throws {
        guard await confirm(question) else { throw refusal }
    }

    /// Reads a password. On a terminal the typing is hidden. Otherwise the next line of standard input is read.
    package func secret(_ question: String) async throws -> Password {
        if console.canAsk { return Password(try answer(await console.readHidden(prompt: question + ": "))) }
        let input = await console.readLine()
        return Password(input == .ended ? "" : try answer(input))
    }

    private func answer(_ input: Input) throws -> String {
        switch input {
        case .line(let text): return text
        case .tooLong: throw Failure.lineTooLong
        case .interrupted, .ended: throw Failure(UserMessage(.cancelled))
        }
    }
}
