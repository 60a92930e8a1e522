package import EngineDomain
import Foundation
import StrataCommands
import StrataDomain
package import StrataTerminal

/// Replaces the basic `logout` command, because the engine has more to remove, and that may include unsent writes.
package struct LogoutCommand: CommandGroup {
    private let account: Provider<any OfflineAccountUseCase>
    private let savedCopies: () -> [String]

    /// `savedCopies` returns a notice about the saved copies that stay on this machine, or an empty array if there are
    /// none.
    package init(account: @escaping Provider<any OfflineAccountUseCase>, savedCopies: @escaping () -> [String]) {
        self.account = account
        self.savedCopies = savedCopies
    }

    package let topic = "Account"

    package var commands: [Command] {
        [Command("logout", [.discardUnsent], "Sign out, and remove what is stored for the account.", run: logout)]
    }

    private func logout(_ context: Context) async throws {
        let identity = try context.identity()
        let useCase = try context.useCase(account)
        try await context.signOut { () async throws(AppError) in
            try await useCase.logout(discardingUnsent: context.has(.discardUnsent))
        }
        guard identity.accountID != nil else { return }
        context.shell.removeDrafts(of: identity)
        savedCopies().forEach(context.console.notice)
    }
}

extension Parameter {
    static let discardUnsent = option("--discard-unsent", summary: "Discard the writes that have not been sent.")
}
