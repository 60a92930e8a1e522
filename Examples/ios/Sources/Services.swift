import EngineDomain
import StrataComposition
import StrataRoot
import StrataURLSession

/// The use cases of one account. The screens cannot tell which root has made them.
@MainActor
struct Services {
    typealias Make = @MainActor () throws -> Services

    /// What `strata serve` listens on.
    private static let address = "http://127.0.0.1:8080/api/v1"

    let accountID: String?
    let login: any LoginUseCase
    let account: any AccountUseCase
    let users: any UserUseCase
    let items: any ItemUseCase
    var sync: (any SyncUseCase)?

    static func plain() -> Make {
        // With folders of its own, it cannot sign out of an account that has unsent writes in the engine.
        let root = PlainRoot(Installation(transport: URLSessionTransport(), subfolder: "plain"))
        return {
            let made = try root.useCases(for: .unnamed(address))
            return Services(
                accountID: made.accountID, login: made.login, account: made.account, users: made.users,
                items: made.items)
        }
    }

    static func engine() -> Make {
        let root = Strata(transport: URLSessionTransport())
        return {
            let made = try root.useCases(for: .unnamed(address))
            return Services(
                accountID: made.accountID, login: made.login, account: made.account, users: made.users,
                items: made.items,
                sync: made.sync)
        }
    }
}
