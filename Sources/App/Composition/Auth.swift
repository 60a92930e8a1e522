import DataLayer
import Domain
import Infrastructure

extension Wiring {
    var login: any LoginUseCase { DefaultLoginUseCase(auth: auth) }

    var accountUseCase: any AccountUseCase {
        DefaultAccountUseCase(
            auth: auth, data: LocalFiles(account: account.id ?? "", in: link.folders, counters: Strata.unsentCounters))
    }

    var auth: RemoteAuthRepository {
        RemoteAuthRepository(
            api: api, endpoints: account.backend, method: link.signInMethod(mode), files: link.session,
            refresher: account.refresher)
    }
}

extension ServerLink {
    func signInMethod(_ mode: OfflineMode) -> any SignInMethod {
        if let oauth = oauth(mode) { return oauth }
        return PasswordSignIn(backend, api: api(mode))
    }

    func refresher(for accountID: String?) -> TokenRefresher {
        let anonymous = api(.never)
        let method = signInMethod(.never)
        return TokenRefresher(
            store: AccountTokens(session: session, accountID: accountID),
            isBadToken: { response, token async throws(NetworkError) in
                try await backend.isBad(token, given: response, asking: anonymous)
            },
            refresh: { tokens async throws(NetworkError) in try await method.renew(tokens) })
    }
}

extension Strata {
    /// What a logout asks before it erases anything.
    nonisolated static var unsentCounters: [LocalFiles.Counter] {
        [AccountDatabase.unsentCounter]
    }
}
