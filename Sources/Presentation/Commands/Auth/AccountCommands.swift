package import StrataDomain
package import StrataTerminal

/// The `register`, `password` and `logout` commands.
package struct AccountCommands: CommandGroup {
    private let email = Parameter.word("EMAIL", required: false)
    private let name = Parameter.field("name")
    private let account: Provider<any AccountUseCase>

    package init(account: @escaping Provider<any AccountUseCase>) { self.account = account }

    package let topic = "Account"

    package var commands: [Command] {
        [
            Command("logout", [], "Sign out, and remove what is stored for the account.", run: logout),
            Command(
                "register", [email, name, .passwordFromInput], "Open an account.",
                example: "register me@example.com name=Me",
                mayHoldSecret: true, run: register),
            Command(
                "password", [.passwordFromInput], "Change your password.",
                detail: "With --password-stdin it reads two lines: the current one and the new one.",
                mayHoldSecret: true, run: changePassword),
        ]
    }

    private func register(_ context: Context) async throws {
        let useCase = try useCase(with: .registration, context)
        let email = try await context.argument(email, orAsk: "Email")
        let name = try await context.argument(name, orAsk: "Name")
        let new = try await newPassword(context)
        await context.shell.background.stop()
        let user = try await load { () async throws(AppError) in
            try await useCase.register(email: email, name: name, password: new.password, repeated: new.repeated).user
        }
        context.show(Sentence(text: "Registered, and signed in as \(user.name).", json: UserView(user: user).json))
    }

    private func changePassword(_ context: Context) async throws {
        let useCase = try useCase(with: .passwordChange, context)
        guard try context.identity().accountID != nil else { throw AppError.unauthorized(.notSignedIn) }
        let current = try await context.password("Current password")
        let new = try await newPassword(context)
        try await load { () async throws(AppError) in
            try await useCase.changePassword(from: current, to: new.password, repeated: new.repeated)
        }
        context.show(Sentence(text: "Your password has been changed.", json: ["password_changed": JSON(true)]))
    }

    private func logout(_ context: Context) async throws {
        try await context.signOut(by: context.useCase(account).logout)
    }

    /// Throws `unsupported` if the server lacks the capability, so that the command fails before it asks for any input.
    private func useCase(with capability: Capability, _ context: Context) throws -> any AccountUseCase {
        let useCase = try context.useCase(account)
        guard useCase.capabilities.contains(capability) else { throw AppError.unsupported(capability) }
        return useCase
    }

    /// Asks for the new password. In a terminal, the user must type it twice.
    private func newPassword(_ context: Context) async throws -> (password: Password, repeated: Password) {
        let first = try await context.password("New password")
        return (first, context.console.canAsk ? try await context.password("Repeat it") : first)
    }
}

extension Context {
    /// Signs out and shows the result.
    /// - Parameter logout: Ends the sign-in, and returns whether the server was told.
    package func signOut(by logout: () async throws(AppError) -> Bool) async throws {
        let identity = try identity()
        guard identity.accountID != nil else {
            return show(Sentence(text: "No one is signed in.", json: ["signed_out": JSON(true)]))
        }
        await shell.background.stop()
        let serverWasTold = try await load(logout)
        shell.forget(identity)
        show(
            Sentence(
                text: "Signed out. What was stored for the account is removed.",
                json: ["signed_out": JSON(true), "server_told": JSON(serverWasTold)],
                notices: serverWasTold
                    ? [] : ["The server could not be told, so it accepts the old tokens until they expire."]))
    }
}
