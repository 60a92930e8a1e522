import Foundation
package import StrataData
package import StrataDomain
import StrataEndpoints
package import StrataInfrastructure

/// Refreshes and revokes the app's tokens at an OAuth 2 server.
package final class OAuthSignIn: SignInMethod {
    /// The app's registration at the OAuth server.
    package struct Client: Sendable {
        let id: String
        package var scope: String?
        package var audience: String?
        /// Most servers give no client secret to a program that runs on a user's machine, but Google does.
        package var secret: @Sendable () throws(StorageError) -> Secret? = { nil }

        package init(id: String) { self.id = id }
    }

    /// The error codes of temporary failures. Servers use different codes for an invalid refresh token, so every other
    /// code ends the sign-in.
    private static let passingErrors = ["server_error", "temporarily_unavailable", "slow_down"]

    let api: APIClient
    let client: Client
    private let knownRoutes = Guarded<OAuthRoutes?>(nil)

    /// `api` must use the OAuth server's own URL, and must send no token.
    package init(api: APIClient, client: Client) {
        self.api = api
        self.client = client
    }

    package func renew(_ old: Tokens) async throws(NetworkError) -> Tokens? {
        let form = ["grant_type": "refresh_token", "refresh_token": old.refresh.revealed]
        // Some servers give no refresh token. The sign-in then ends when its access token expires.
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

    /// Follows RFC 7009. Revoking a refresh token does not always revoke its access token, so both are revoked.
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

    /// Polling has its own interval, so with `isPoll` a 429 is hidden from the retry middleware, which would retry at
    /// once.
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
        // GitHub returns OAuth errors with status 200, so look for an error in every response.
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

// If a server's settings have `oauth` and `client_id`, users sign in through that OAuth 2 server. Some servers also
// need a `scope` or an `audience`. The setting `client_secret` has no value; it only says that the secret is in the
// keyring.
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
    /// The OAuth server that the settings name. It uses the same trust settings as this server, except that a
    /// certificate pin is kept only if both have the same origin.
    package var oauthServer: ServerProfile? {
        guard let url = settings["oauth"] else { return nil }
        var server = ServerProfile(name: name, url: url, settings: settings)
        if Address(url)?.origin != self.url.flatMap({ Address($0) })?.origin { server.settings["pin"] = nil }
        return server
    }
}
