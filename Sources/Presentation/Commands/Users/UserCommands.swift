package import StrataDomain
import StrataPresentation
package import StrataTerminal

/// The `whoami`, `profile edit` and `user` commands.
package struct UserCommands: CommandGroup {
    private let id = Parameter.word("ID")
    private let name = Parameter.field("name")
    private let bio = Parameter.field("bio")
    private let users: Provider<any UserUseCase>

    private let account: Provider<any AccountUseCase>

    package init(users: @escaping Provider<any UserUseCase>, account: @escaping Provider<any AccountUseCase>) {
        self.users = users
        self.account = account
    }

    package let topic = "Account"

    package var commands: [Command] {
        [
            Command("whoami", [], "Show your profile.", example: "whoami --json", run: showProfile),
            Command(
                "profile edit", [name, bio], "Change your profile.", example: "profile edit bio='Collects maps.'",
                retryCheck: retryCheck, run: editProfile),
            Command("user", [id], "Show a user's public profile.", example: "user 1", run: showUser),
        ]
    }

    private func showUser(_ context: Context) async throws {
        let useCase = try context.useCase(users)
        let user = try await load { () async throws(AppError) in try await useCase.user(withID: context[id] ?? "") }
        context.show(UserView(user: user))
    }

    private func showProfile(_ context: Context) async throws {
        let profile = try profile(context)
        try await context.read(
            profile, load: { await profile.load() }, display: { context.show(UserView(user: $0.value)) })
    }

    private func editProfile(_ context: Context) async throws {
        guard context.has(name) || context.has(bio) else { throw context.invocation.misuse("Name a field to change.") }
        let profile = try profile(context)
        profile.name = context[name]
        profile.bio = context[bio]
        await profile.submit()
        context.show(UserView(user: try profile.result().value))
    }

    /// Prevents `retry` from overwriting a profile that has changed since the command failed.
    private var retryCheck: RetryCheck {
        RetryCheck { context in
            try? context.useCase(account).session().account?.user.checksum
        } allows: { context, failure in
            guard let before = failure.checksum else { return true }
            guard try await context.useCase(users).profile().value.checksum == before else {
                throw AppError.conflict(.changedSinceFailure)
            }
            return true
        }
    }

    private func profile(_ context: Context) throws -> ProfileViewModel {
        try context.model { ProfileViewModel(try context.useCase(users)) }
    }
}
