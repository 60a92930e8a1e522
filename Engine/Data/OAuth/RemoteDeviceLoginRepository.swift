package import EngineDomain
package import StrataData
package import StrataDomain
import StrataEndpoints
import StrataInfrastructure

/// The two requests of the device flow (RFC 8628).
package struct RemoteDeviceLoginRepository: DeviceLoginRepository {
    private let oauth: OAuthSignIn
    private let auth: RemoteAuthRepository
    /// A device code works only once, so the tokens are kept here in case fetching the user's profile fails.
    private let issued = Guarded<(code: DeviceCode, tokens: Tokens)?>(nil)

    package init(oauth: OAuthSignIn, auth: RemoteAuthRepository) {
        self.oauth = oauth
        self.auth = auth
    }

    package func requestCode() async throws(AppError) -> DeviceCode {
        do {
            let routes = try await oauth.routes()
            let form = ["scope": scope(among: routes.scopes), "audience": oauth.client.audience]
            let reply = try await oauth.post(form.compactMapValues { $0 }, to: routes.deviceAuthorization)
            return try reply.decoded(by: DeviceCode.init(from:))
        } catch {
            if error.response?.status == 404 || error.response?.status == 405 {
                throw .unsupported(.named("signing in with a device code"))
            }
            throw mapped(error)
        }
    }

    /// Adds `offline_access`, because a server that supports this scope gives no refresh token without it. It is not
    /// requested alone, because it would then replace the server's default scopes.
    private func scope(among supported: [String]) -> String? {
        let wanted = oauth.client.scope?.split(separator: " ").map(String.init) ?? []
        guard !wanted.isEmpty || oauth.client.audience != nil, supported.contains("offline_access"),
            !wanted.contains("offline_access")
        else { return oauth.client.scope }
        return (wanted + ["offline_access"]).joined(separator: " ")
    }

    package func approval(of code: DeviceCode) async throws(AppError) -> Approval {
        if let issued = issued.value, issued.code == code { return try await signIn(with: issued.tokens) }
        let form = ["grant_type": "urn:ietf:params:oauth:grant-type:device_code", "device_code": code.secret.revealed]
        let tokens: OAuthSignIn.TokensDTO
        do { tokens = try await oauth.post(form, to: try await oauth.routes().token, isPoll: true).decoded() } catch {
            switch error.response?.oauthError {
            case "authorization_pending": return .pending
            case "slow_down": return .slowDown
            case "access_denied", "authorization_declined": throw .engine(.signInDeclined)
            case "expired_token", "code_expired", "invalid_grant": throw .engine(.codeExpired)
            default: throw mapped(error)
            }
        }
        let new = Tokens(access: tokens.access, refresh: tokens.refresh ?? Secret(""))
        issued.update { $0 = (code, new) }
        return try await signIn(with: new)
    }

    private func signIn(with tokens: Tokens) async throws(AppError) -> Approval {
        let account = try await auth.begin(as: nil, with: tokens)
        issued.update { $0 = nil }
        return .signedIn(account)
    }

    private func mapped(_ error: NetworkError) -> AppError {
        guard let code = error.response?.oauthError else { return oauth.api.mapper(for: .read()).map(error) }
        let field = code == "invalid_scope" ? "scope" : "client-id"
        return .invalidInput([FieldError(serverField: field, reason: "The OAuth server answered \(code).")])
    }
}

extension DeviceCode {
    /// Google and Entra v1 send `verification_url` instead of `verification_uri`, and Entra v1 sends numbers as
    /// strings.
    fileprivate init(from decoder: any Decoder) throws {
        let object = try decoder.container(keyedBy: AnyKey.self)
        func seconds(_ key: AnyKey) throws -> Int32 {
            try (try? object.decode(String.self, forKey: key)).flatMap { Int32($0) }
                ?? object.decode(Int32.self, forKey: key)
        }
        self.init(
            address: try object.decodeIfPresent(String.self, forKey: "verification_url")
                ?? object.decode(String.self, forKey: "verification_uri"),
            userCode: try object.decode(String.self, forKey: "user_code"),
            completeAddress: try object.decodeIfPresent(String.self, forKey: "verification_uri_complete"),
            secret: Password(try object.decode(String.self, forKey: "device_code")),
            lifetime: .seconds(try seconds("expires_in")), interval: .seconds(max(1, (try? seconds("interval")) ?? 5)))
    }
}
