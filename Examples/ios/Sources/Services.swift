import StrataDomain
import StrataPresentation
import StrataRoot
import StrataURLSession
import SwiftUI

/// The use cases of one account. The screens get them from here, and never see the composition root.
@MainActor
struct Services {
    typealias Make = @MainActor () throws -> Services

    /// The address of `strata serve`. On a phone, use the https address of your own server.
    static let address = "http://127.0.0.1:8080/api/v1"

    let accountID: String?
    let login: any LoginUseCase
    let account: any AccountUseCase
    let users: any UserUseCase
    let items: any ItemUseCase
    /// A view to show above the tabs.
    var statusBar: AnyView?
    /// The button for `Recovery.addOn`.
    var addOnRemedy: (Recovery) -> Remedy? = { _ in nil }

    static func plain() -> Make {
        let root = PlainRoot(Installation(transport: URLSessionTransport(), subfolder: "plain"))
        return {
            let made = try root.useCases(for: .unnamed(address))
            return Services(
                accountID: made.accountID, login: made.login, account: made.account, users: made.users,
                items: made.items)
        }
    }
}
