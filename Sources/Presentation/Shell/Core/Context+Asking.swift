import Domain

// Questions. They are put only to a person at a terminal, and Ctrl-C or Ctrl-D cancels the command.
extension Context {
    var canAsk: Bool { terminal.canAsk && shell.mode != .tour }

    /// The argument or, if it is missing and someone is there, their answer. Domain reports an empty one.
    func argument(_ name: String, orAsk question: String) async throws(UserMessage) -> String {
        if self[name] == nil, canAsk { try await ask(question, for: name) }
        return self[name] ?? ""
    }

    /// Asks for an argument, offering its present value for editing.
    func ask(_ question: String, for name: String) async throws(UserMessage) {
        invocation.set(
            name, to: try answer(await terminal.editLine(prompt: Text(question + ": "), startingWith: self[name] ?? ""))
        )
    }

    func confirm(_ question: String) async -> Bool {
        if has("--yes") { return true }
        guard canAsk, case .line(let answer) = await terminal.editLine(prompt: Text(question + " [y/N] ")) else {
            return false
        }
        return ["y", "yes"].contains(answer.trimmed.lowercased())
    }

    /// Goes on only if the user agrees. `refusal` says what was not done, and how a script can agree.
    func require(_ question: String, else refusal: UserMessage) async throws(UserMessage) {
        guard await confirm(question) else { throw refusal }
    }

    func requireLeaveToReplace(_ path: String) async throws(UserMessage) {
        try await require(
            "\(path) exists. Replace it?",
            else: UserMessage(
                "\(path) exists, and was left as it is.", "Name another file, or give --yes to replace it."))
    }

    /// Hidden on a terminal. Elsewhere it is the next line of standard input, if `fromInput` allows that.
    func secret(_ question: String, fromInput: Bool) async throws(UserMessage) -> Password {
        if terminal.canAsk { return Password(try answer(await terminal.readHidden(prompt: question + ": "))) }
        guard fromInput else {
            throw invocation.misuse("There is no terminal to ask on. Give --password-stdin, and pipe the password in.")
        }
        let input = await terminal.readLine()
        return Password(input == .ended ? "" : try answer(input))
    }

    func password(_ question: String = "Password") async throws(UserMessage) -> Password {
        try await secret(question, fromInput: has("--password-stdin"))
    }

    /// Typed twice on a terminal.
    func newPassword() async throws(UserMessage) -> (password: Password, repeated: Password) {
        let first = try await password("New password")
        return (first, terminal.canAsk ? try await password("Repeat it") : first)
    }

    /// In the shell, a sign-in that has ended costs a password and not the command. Returns whether to carry on.
    func signInAgain(after failure: AppError?) async throws(UserMessage) -> Bool {
        var cause = failure
        if case .outcomeUnknown(let inner, _) = failure { cause = inner }
        guard cause == .unauthorized(.ended), shell.mode == .interactive,
            let name = try? app().status.status().account?.loginName
        else { return false }
        terminal.notice("Your sign-in has ended.")
        let model = LoginViewModel(try app().login)
        // Someone who has mistyped a password types it again at once, which must not land on the open prompt.
        for _ in 1...3 {
            if let failure = model.state.failure { terminal.notice(failure.text) }
            await model.login(name: name, password: try await password("Password for \(name)"))
            guard model.state.failure?.error == .invalidCredentials else { break }
        }
        _ = try model.result()
        return true
    }

    private func answer(_ input: Keyboard.Input) throws(UserMessage) -> String {
        guard case .line(let text) = input else { throw input == .tooLong ? .lineTooLong : UserMessage(.cancelled) }
        return text
    }
}

extension UserMessage {
    static var lineTooLong: UserMessage { UserMessage(.invalid(Field("line"), .tooLarge(bytes: Keyboard.lineLimit))) }
}
