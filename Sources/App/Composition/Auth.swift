import DataLayer
import Domain
import Infrastructure

extension Wiring {
    var login: any LoginUseCase { DefaultLoginUseCase(auth: auth) }

    var accountUseCase: any AccountUseCase {
        DefaultAccountUseCase(
            auth: auth, data: LocalFiles(account: account.id ?? "", in: link.folders, counters: Strata.unsentCounters))
    }

    private var auth: any AuthRepository {
        RemoteAuthRepository(api: api, endpoints: link.backend, files: link.session, refresher: account.refresher)
    }
}

extension ServerLink {
    func refresher(for accountID: String?) -> TokenRefresher {
        let anonymous = api(tokens: nil, hasAccount: accountID != nil, mode: .never)
        return TokenRefresher(
            store: AccountTokens(session: session, accountID: accountID), meansBadToken: { backend.meansBadToken($0) },
            refresh: { tokens async throws(NetworkError) in try await backend.renew(tokens, through: anonymous) })
    }
}

extension Strata {
    /// What a logout asks before it erases anything.
    nonisolated static var unsentCounters: [LocalFiles.Counter] {
        [AccountDatabase.unsentCounter]  // feature: Offline
        // without Offline: []
    }
}
