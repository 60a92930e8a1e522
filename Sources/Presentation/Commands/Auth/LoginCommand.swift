package import StrataDomain
import StrataPresentation
package import StrataTerminal

/// The `login` command. This type also shows the user's name in the prompt, and asks the user to sign in again when the
/// sign-in has ended.
package struct LoginCommand: CommandGroup {
    /// Signs in without a password. Returns nil if the server needs a password.
    package typealias OtherWay = @MainActor (Context) async throws -> Account?

    /// Set this property for servers that sign users in through a browser.
    package var otherWay: OtherWay = { _ in nil }
    private let email = Parameter.word("EMAIL", required: false)
    private let login: Provider<any LoginUseCase>
    private let account: Provider<any AccountUseCase>

    package init(login: @escaping Provider<any LoginUseCase>, account: @escaping Provider<any AccountUseCase>) {
        self.login = login
        self.account = account
    }

    package let topic = "Account"

    package var commands: [Command] {
        [
            Command(
                "login", [email, .passwordFromInput], "Sign in.",
                detail: "Some servers take a username in place of an email. Some show a code to enter in a browser.",
                example: "login demo@example.com", mayHoldSecret: true, run: run)
        ]
    }

    private func run(_ context: Context) async throws {
        await context.shell.background.stop()
        let account = if let account = try await otherWay(context) { account } else { try await withPassword(context) }
        context.show(Sentence(text: "Signed in as \(account.user.name).", json: UserView(user: account.user).json))
    }

    private func withPassword(_ context: Context) async throws -> Account {
        let form = try form(context)
        form.name = try await context.argument(email, orAsk: form.needsEmail ? "Email" : "Username")
        form.password = try await context.password()
        await form.submit()
        return try form.result()
    }

    package func shellDidStart(_ context: Context) {
        guard let identity = try? context.identity(), identity.accountID == nil else { return }
        let isDemo = identity.server.url == nil
        context.console.notice([
            isDemo ? "Sign in with: login demo@example.com   (password: demo-password)" : "Sign in with: login"
        ])
    }

    package func decorate(_ prompt: inout Prompt, _ context: Context) {
        let session = try? session(context)
        session?.refresh()
        prompt.user = session?.account.map { String($0.loginName.prefix { $0 != "@" }) }
    }

    /// If the sign-in has ended, asks the user to sign in again. Returns whether the failed command can continue.
    package func recover(from failure: AppError, _ context: Context) async throws -> Bool {
        guard let account = try? session(context).accountToSignInAgain(after: failure) else { return false }
        context.console.notice("Your sign-in has ended.")
        // The command must not continue with a different account.
        if let new = try await otherWay(context) { return new.user.id == account.user.id }
        let form = try form(context)
        // Ask up to three times. After a typo, people often type the password again immediately, and it must not appear
        // at the normal prompt, where it would be visible.
        for attempt in 1...3 {
            await form.login(
                name: account.loginName, password: try await context.password("Password for \(account.loginName)"))
            guard attempt < 3, let message = form.state.failure, message.error == .invalidCredentials else { break }
            context.console.notice(message.text)
        }
        _ = try form.result()
        return true
    }

    private func form(_ context: Context) throws -> LoginViewModel {
        try context.model { LoginViewModel(try context.useCase(login)) }
    }
    private func session(_ context: Context) throws -> SessionViewModel {
        try context.model { SessionViewModel(try context.useCase(account)) }
    }
}

extension Parameter {
    static let passwordFromInput = option("--password-stdin", summary: "Read the password from standard input.")
}

extension Context {
    func password(_ question: String = "Password") async throws -> Password {
        guard console.canAsk || has(.passwordFromInput) else {
            throw invocation.misuse(
                "There is no terminal to ask for the password. Use --password-stdin, and pipe the password in.")
        }
        return try await secret(question)
    }
}
