import Domain

@MainActor
enum AccountCommands {
    static func login(_ context: Context) async throws(UserMessage) {
        let app = try context.app()
        let name = try await context.argument("EMAIL", orAsk: app.capabilities.has(.emailSignIn) ? "Email" : "Username")
        let password = try await context.password()
        await context.shell.stopBackgroundWork()
        let model = LoginViewModel(app.login)
        await model.login(name: name, password: password)
        let user = try model.result().user
        context.show(Sentence(text: "Signed in as \(user.name).", json: UserView(user: user).json))
    }

    static func register(_ context: Context) async throws(UserMessage) {
        let model = AccountViewModel(try context.app(with: .registration).account)
        let email = try await context.argument("EMAIL", orAsk: "Email")
        let name = try await context.argument("name", orAsk: "Name")
        let new = try await context.newPassword()
        await context.shell.stopBackgroundWork()
        await model.register(email: email, name: name, password: new.password, repeated: new.repeated)
        context.show(try model.result())
    }

    static func password(_ context: Context) async throws(UserMessage) {
        let app = try context.app(with: .passwordChange)
        guard app.accountID != nil else { throw UserMessage(noting: .unauthorized(.notSignedIn)) }
        let current = try await context.password("Current password")
        let new = try await context.newPassword()
        let model = AccountViewModel(app.account)
        await model.changePassword(from: current, to: new.password, repeated: new.repeated)
        context.show(try model.result())
    }

    static func logout(_ context: Context) async throws(UserMessage) {
        let app = try context.app()
        guard app.accountID != nil else {
            return context.show(Sentence(text: "No one is signed in.", json: ["signed_out": JSON(true)]))
        }
        await context.shell.stopBackgroundWork()
        let model = AccountViewModel(app.account)
        await model.logout(discardingUnsent: context.has("--discard-unsent"))
        context.show(try model.result())
        context.shell.forgetMemory(of: app)
    }
}
