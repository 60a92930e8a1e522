import Foundation
package import StrataData
package import StrataDomain
import StrataEndpoints
package import StrataInfrastructure

/// An OAuth 2 server, as this app's source of tokens.
package final class OAuthSignIn: SignInMethod {
    /// What the app was registered as.
    package struct Client: Sendable {
        let id: String
        package var scope: String?
        package var audience: String?
        /// Most servers give a program on a user's machine no secret. Google does.
        package var secret: @Sendable () throws(StorageError) -> Secret? = { nil }

        package init(id: String) { self.id = id }
    }

    /// Servers differ in how they name a dead refresh token, so any refusal but these ends the sign-in.
    private static let passingErrors = ["server_error", "temporarily_unavailable", "slow_down"]

    let api: APIClient
    let client: Client
    private let knownRoutes = Guarded<OAuthRoutes?>(nil)

    /// `api` leads to the OAuth server's own URL, and sends no token.
    package init(api: APIClient, client: Client) {
        self.api = api
        self.client = client
    }

    package func renew(_ old: Tokens) async throws(NetworkError) -> Tokens? {
        let form = ["grant_type": "refresh_token", "refresh_token": old.refresh.revealed]
        // Some servers give no refresh token, and then a sign-in ends with its access token.
        guard !old.refresh.revealed.isEmpty else { return nil }
        do {
            let new: TokensDTO = try await post(form, to: try await routes().token).decoded()
            return old.renewed(access: new.access, refresh: new.refresh)
        } catch {
            guard let refusal = error.response, refusal.status == 400 || refusal.status == 401 || refusal.status == 403,
                let code = refusal.oauthError, !Self.passingErrors.contains(code)
            else { throw error }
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
        var form = form
        form["client_id"] = client.id
        do { form["client_secret"] = try client.secret()?.revealed } catch { throw NetworkError(.storage(error)) }
        var endpoint = Endpoint(.post, .link(route), body: .form(form), needsToken: false) { $0 }
        endpoint.expectedStatuses = isPoll ? [429] : []
        let response = try await api.prepare(endpoint).fire()
        guard response.status != 429 else { throw NetworkError(.status(response)) }
        // GitHub refuses with status 200.
        var refusal = response
        refusal.status = 400
        guard refusal.oauthError == nil else { throw NetworkError(.status(refusal)) }
        return response
    }

    func routes() async throws(NetworkError) -> OAuthRoutes {
        if let routes = knownRoutes.value { return routes }
        let routes = try await OAuthRoutes.discover(through: api)
        knownRoutes.update { $0 = routes }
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

// With `oauth` and `client_id` in a server's settings, users sign in through that OAuth 2 server. Some need a `scope` or
// an `audience` too. `client_secret` has no value, and says that the keyring holds one.
extension ServerProfile {
    package var oauthErrors: [FieldError] {
        Validation { form in
            form.require(oauthServer?.hasUsableURL != false, "oauth", else: .notAURL)
            form.require(
                settings["oauth"] == nil || settings["client_id", default: ""] != "", "client-id", else: .required)
            let needsOAuth = ["client_id", "client_secret", "scope", "audience"].contains { settings[$0] != nil }
            form.require(settings["oauth"] != nil || !needsOAuth, "oauth", else: .required)
        }.errors
    }
    /// The OAuth server that its settings name. It is trusted as the server is, but a pin is for one origin only.
    package var oauthServer: ServerProfile? {
        guard let url = settings["oauth"] else { return nil }
        var server = ServerProfile(name: name, url: url, settings: settings)
        if Address(url)?.origin != self.url.flatMap({ Address($0) })?.origin { server.settings["pin"] = nil }
        return server
    }
}
