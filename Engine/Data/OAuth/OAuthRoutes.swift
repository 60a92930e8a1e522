import StrataData
import StrataInfrastructure

/// Where an OAuth 2 server's endpoints are.
struct OAuthRoutes {
    /// The server's metadata document (RFC 8414).
    private struct Metadata: Decodable {
        let issuer, deviceAuthorization, revocation: String?
        let token: String
        let scopes: [String]?

        enum CodingKeys: String, CodingKey {
            case issuer
            case deviceAuthorization = "device_authorization_endpoint"
            case token = "token_endpoint"
            case revocation = "revocation_endpoint"
            case scopes = "scopes_supported"
        }
    }

    var deviceAuthorization: String
    var token: String
    var revocation: String?
    var scopes: [String] = []

    /// Reads the server's metadata. The paths of django-oauth-toolkit are used if there is no metadata, or if it has no
    /// device endpoint.
    static func discover(through api: APIClient) async throws(NetworkError) -> OAuthRoutes {
        let base = api.client.configuration.url
        let usual = OAuthRoutes(
            deviceAuthorization: base + "/device-authorization/", token: base + "/token/",
            revocation: base + "/revoke_token/")
        guard let metadata = try await metadata(through: api) else { return usual }
        // RFC 8414, section 3.3: metadata that names another issuer could send the tokens to an impostor.
        guard metadata.issuer.map({ names(base, issuer: $0) }) ?? true else {
            throw NetworkError(.decoding(.field("issuer")), cause: "it names another server")
        }
        return OAuthRoutes(
            deviceAuthorization: metadata.deviceAuthorization ?? usual.deviceAuthorization, token: metadata.token,
            revocation: metadata.revocation, scopes: metadata.scopes ?? [])
    }

    /// Tries the three usual metadata URLs, and prefers metadata that has the device endpoint. Nil if no URL has
    /// metadata.
    private static func metadata(through api: APIClient) async throws(NetworkError) -> Metadata? {
        let base = api.client.configuration.url
        let path = base.dropFirst(api.client.configuration.origin.description.count)
        let name = "/.well-known/oauth-authorization-server"
        var found: Metadata?
        var serverFault: NetworkError?
        for place in [name + path, base + "/.well-known/openid-configuration", base + name] {
            do {
                found = try await api.prepare(Endpoint<Metadata>(.get, .link(place), needsToken: false)).fire()
                if found?.deviceAuthorization != nil { return found }
            } catch {
                switch error.reason {
                case .decoding, .emptyBody: continue
                case .status(let reply) where reply.status.category == .serverError: serverFault = error
                case .status(let reply) where reply.status != 429: continue
                default: throw error
                }
            }
        }
        if let serverFault { throw serverFault }
        return found
    }

    /// Whether `issuer` matches `url`. Microsoft Entra's multi-tenant issuers have `{tenantid}` in place of one
    /// segment.
    private static func names(_ url: String, issuer: String) -> Bool {
        let wanted = url.lowercased().split(separator: "/")
        return issuer.lowercased().split(separator: "/").elementsEqual(wanted) { $0 == $1 || $0 == "{tenantid}" }
    }
}
