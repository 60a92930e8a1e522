import StrataData
package import StrataDomain
import StrataEndpoints
package import StrataInfrastructure

extension DjangoBackend: AuthEndpoints {
    package func login(name: String, password: Password) -> Endpoint<Tokens> {
        let body = HTTPBody.json(["username": .string(name), "password": .string(password.revealed)])
        return Endpoint<TokensDTO>(.post, ["token", ""], body: body, needsToken: false).map {
            Tokens(access: $0.access, refresh: $0.refresh)
        }
    }

    package func refresh(_ old: Tokens) -> Endpoint<Tokens> {
        let body = HTTPBody.json(["refresh": .string(old.refresh.revealed)])
        return Endpoint<RefreshDTO>(.post, ["token", "refresh", ""], body: body, needsToken: false)
            .map { old.renewed(access: $0.access, refresh: $0.refresh) }
    }

    /// Only a site with simplejwt's blacklist has this route.
    package func logout(_ tokens: Tokens) -> Endpoint<Void>? {
        Endpoint(
            .post, ["token", "blacklist", ""], body: .json(["refresh": .string(tokens.refresh.revealed)]),
            needsToken: false)
    }
}

private struct TokensDTO: Decodable {
    let access: Secret
    let refresh: Secret
}

private struct RefreshDTO: Decodable {
    let access: Secret
    let refresh: Secret?
}
