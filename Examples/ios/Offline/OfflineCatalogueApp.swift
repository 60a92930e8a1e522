import EngineDomain
import EnginePresentation
import StrataComposition
import StrataURLSession
import SwiftUI

/// The same screens on the engine, which also queues writes while the server is unreachable.
@main
struct OfflineCatalogueApp: App {
    private let makeServices = Services.engine()

    var body: some Scene {
        WindowGroup { RootScreen(makeServices) }
    }
}

extension Services {
    static func engine() -> Make {
        let root = Strata(transport: URLSessionTransport())
        return {
            let made = try root.useCases(for: .unnamed(address))
            let syncNow: Remedy = ("Sync Now", { _ = try? await made.sync.sync() })
            return Services(
                accountID: made.accountID, login: made.login, account: made.account, users: made.users,
                items: made.items, statusBar: AnyView(SyncBar(made.sync, items: made.items)),
                addOnRemedy: { $0.engineRecovery == .correctFile ? nil : syncNow })
        }
    }
}
