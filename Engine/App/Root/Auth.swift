import EngineData
import EngineDomain
import StrataData
import StrataDomain
import StrataInfrastructure

extension Wiring {
    var login: any LoginUseCase { DefaultLoginUseCase(auth: auth) }

    var accountUseCase: any OfflineAccountUseCase {
        DefaultOfflineAccountUseCase(
            auth: auth, data: LocalFiles(account: account.id ?? "", in: link.folders, counters: Strata.unsentCounters))
    }

    var auth: RemoteAuthRepository {
        RemoteAuthRepository(
            api: api, endpoints: account.backend, method: link.signInMethod(mode), files: link.session,
            refresher: account.refresher)
    }
}

extension EngineLink {
    func signInMethod(_ mode: OfflineMode) -> any SignInMethod {
        if let oauth = oauth(mode) { return oauth }
        return PasswordSignIn(backend, api: api(mode))
    }

}

extension Strata {
    /// The counters that a logout uses to look for unsent writes before it erases anything.
    nonisolated static var unsentCounters: [LocalFiles.Counter] {
        [.outbox]
    }
}
