package import StrataDomain
import StrataEndpoints
package import StrataInfrastructure

/// The reference API's endpoints for signing in and out, refreshing tokens, registering and changing the password.
extension ReferenceBackend: AuthEndpoints {
    package func login(name: String, password: Password) -> Endpoint<Tokens> {
        let body = HTTPBody.json(["email": .string(name), "password": .string(password.revealed)])
        return Endpoint<TokensDTO>(.post, ["auth", "login"], body: body, needsToken: false).map { $0.tokens }
    }

    package func refresh(_ old: Tokens) -> Endpoint<Tokens> {
        let body = HTTPBody.json(["refresh_token": .string(old.refresh.revealed)])
        return Endpoint<RefreshDTO>(.post, ["auth", "refresh"], body: body, needsToken: false)
            .map { old.renewed(access: $0.access, refresh: $0.refresh) }
    }

    package func logout(_ tokens: Tokens) -> Endpoint<Void>? {
        Endpoint(
            .post, ["auth", "logout"], body: .json(["refresh_token": .string(tokens.refresh.revealed)]),
            needsToken: false)
    }

    package func register(email: String, name: String, password: Password) -> Endpoint<Tokens?>? {
        let body = HTTPBody.json([
            "email": .string(email), "full_name": .string(name), "password": .string(password.revealed),
        ])
        return Endpoint<TokensDTO>(.post, ["auth", "register"], body: body, needsToken: false).map { $0.tokens }
    }

    package func changePassword(from current: Password, to new: Password) -> Endpoint<Void>? {
        let body = HTTPBody.json(["current_password": .string(current.revealed), "new_password": .string(new.revealed)])
        return Endpoint(.post, ["users", "me", "password"], body: body)
    }
}

private struct TokensDTO: Decodable {
    let access: Secret
    let refresh: Secret

    enum CodingKeys: String, CodingKey {
        case access = "access_token"
        case refresh = "refresh_token"
    }

    var tokens: Tokens { Tokens(access: access, refresh: refresh) }
}

private struct RefreshDTO: Decodable {
    let access: Secret
    let refresh: Secret?

    typealias CodingKeys = TokensDTO.CodingKeys
}
