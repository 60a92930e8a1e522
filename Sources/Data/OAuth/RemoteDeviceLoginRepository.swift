package import Domain
import Infrastructure

/// The two requests of the device flow (RFC 8628).
package struct RemoteDeviceLoginRepository: DeviceLoginRepository {
    private let oauth: OAuthSignIn
    private let auth: RemoteAuthRepository
    /// A code works once, so its tokens are kept while the profile cannot be had.
    private let issued = Guarded<(code: DeviceCode, tokens: Tokens)?>(nil)

    package init(oauth: OAuthSignIn, auth: RemoteAuthRepository) {
        self.oauth = oauth
        self.auth = auth
    }

    package func requestCode() async throws(AppError) -> DeviceCode {
        do {
            let form = oauth.scope.map { ["scope": $0] } ?? [:]
            return (try await oauth.post(form, to: try await oauth.routes().deviceAuthorization).decoded() as CodeDTO)
                .code
        } catch { throw mapped(error) }
    }

    package func approval(of code: DeviceCode) async throws(AppError) -> Approval {
        if let issued = issued.value, issued.code == code { return try await signIn(with: issued.tokens) }
        let form = ["grant_type": "urn:ietf:params:oauth:grant-type:device_code", "device_code": code.secret.revealed]
        let tokens: OAuthSignIn.TokensDTO
        do { tokens = try await oauth.post(form, to: try await oauth.routes().token, isPoll: true).decoded() } catch {
            switch error.response?.oauthError {
            case "authorization_pending": return .pending
            case "slow_down": return .slowDown
            case "access_denied": throw .unauthorized(.declined)
            case "expired_token", "invalid_grant": throw .unauthorized(.codeExpired)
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

private struct CodeDTO: Decodable {
    let secret: Secret
    let userCode, address: String
    let completeAddress: String?
    let lifetime: Int32
    let interval: Int32?

    enum CodingKeys: String, CodingKey {
        case secret = "device_code"
        case userCode = "user_code"
        case address = "verification_uri"
        case completeAddress = "verification_uri_complete"
        case lifetime = "expires_in"
        case interval
    }

    var code: DeviceCode {
        DeviceCode(
            address: address, userCode: userCode, completeAddress: completeAddress, secret: Password(secret.revealed),
            lifetime: .seconds(lifetime), interval: .seconds(max(1, interval ?? 5)))
    }
}
