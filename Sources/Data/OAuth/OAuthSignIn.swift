package import Domain
import Foundation
package import Infrastructure

/// An OAuth 2 server, to which this app is a public client: one with no secret of its own.
package final class OAuthSignIn: SignInMethod {
    /// Where its endpoints are, as in RFC 8414.
    struct Routes: Decodable {
        let deviceAuthorization: String
        let token: String
        let revocation: String?

        enum CodingKeys: String, CodingKey {
            case deviceAuthorization = "device_authorization_endpoint"
            case token = "token_endpoint"
            case revocation = "revocation_endpoint"
        }
    }

    let api: APIClient
    let scope: String?
    private let clientID: String
    private let knownRoutes = Guarded<Routes?>(nil)

    /// `api` leads to the OAuth server's own URL, and sends no token.
    package init(api: APIClient, clientID: String, scope: String?) {
        self.api = api
        self.clientID = clientID
        self.scope = scope
    }

    package func renew(_ old: Tokens) async throws(NetworkError) -> Tokens? {
        let form = ["grant_type": "refresh_token", "refresh_token": old.refresh.revealed]
        // Some servers give no refresh token, and then a sign-in ends with its access token.
        guard !old.refresh.revealed.isEmpty else { return nil }
        do {
            let new: TokensDTO = try await post(form, to: try await routes().token).decoded()
            return old.renewed(access: new.access, refresh: new.refresh)
        } catch {
            guard error.response?.oauthError == "invalid_grant" else { throw error }
            return nil
        }
    }

    /// RFC 7009. Revoking a refresh token need not end its access token, so both are sent.
    package func revoke(_ tokens: Tokens) async -> Bool {
        guard let route = try? await routes().revocation else { return false }
        for (hint, token) in [("refresh_token", tokens.refresh), ("access_token", tokens.access)]
        where token != Secret("") {
            do { _ = try await post(["token": token.revealed, "token_type_hint": hint], to: route) } catch {
                if error.response?.oauthError != "unsupported_token_type" { return false }
            }
        }
        return true
    }

    /// A poll has its own pace, so its 429 is kept from the middleware, which would try again at once.
    func post(_ form: [String: String], to route: String, isPoll: Bool = false) async throws(NetworkError)
        -> HTTPResponse
    {
        let body = HTTPBody.form(form.merging(["client_id": clientID]) { $1 })
        var endpoint = Endpoint(.post, .link(route), body: body, needsToken: false) { $0 }
        endpoint.expectedStatuses = isPoll ? [429] : []
        let response = try await api.prepare(endpoint).fire()
        guard response.status != 429 else { throw NetworkError(.status(response)) }
        return response
    }

    /// From the server's metadata, in any of its three usual places, or else where django-oauth-toolkit has them.
    func routes() async throws(NetworkError) -> Routes {
        if let routes = knownRoutes.value { return routes }
        let base = api.client.configuration.url
        let path = base.dropFirst(api.client.configuration.origin.description.count)
        let name = "/.well-known/oauth-authorization-server"
        var routes = Routes(
            deviceAuthorization: base + "/device-authorization/", token: base + "/token/",
            revocation: base + "/revoke_token/")
        for place in [name + path, base + "/.well-known/openid-configuration", base + name] {
            do { routes = try await api.prepare(Endpoint<Routes>(.get, .link(place), needsToken: false)).fire() } catch
            {
                if case .decoding = error.reason { continue }
                guard error.response?.status.category == .clientError, error.response?.status != 429 else {
                    throw error
                }
                continue
            }
            break
        }
        knownRoutes.update { [routes] in $0 = routes }
        return routes
    }

    struct TokensDTO: Decodable {
        let access: Secret
        let refresh: Secret?

        enum CodingKeys: String, CodingKey {
            case access = "access_token"
            case refresh = "refresh_token"
        }
    }
}

extension ServerProfile {
    /// The OAuth server that its settings name. It is trusted as the server is, but a pin is for one origin only.
    package var oauthServer: ServerProfile? {
        guard let url = settings["oauth"] else { return nil }
        var server = ServerProfile(name: name, url: url, settings: settings)
        if Address(url)?.origin != self.url.flatMap({ Address($0) })?.origin { server.settings["pin"] = nil }
        return server
    }
}
