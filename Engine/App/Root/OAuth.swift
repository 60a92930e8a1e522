import EngineData
import EngineDomain
import StrataData
import StrataDomain
import StrataInfrastructure
import StrataRoot

extension Wiring {
    var deviceLogin: (any DeviceLoginUseCase)? {
        link.oauth(mode).map {
            DefaultDeviceLoginUseCase(repository: RemoteDeviceLoginRepository(oauth: $0, auth: auth))
        }
    }
}

extension EngineLink {
    /// Returns nil if the server's settings name no OAuth server. `EngineLink.init` has already validated the settings,
    /// so `try?` hides no error.
    func oauth(_ mode: OfflineMode) -> OAuthSignIn? {
        guard let oauth = server.oauthServer, let clientID = server.settings["client_id"],
            let configuration = try? oauth.configuration(at: oauth.url ?? "", userAgent: userAgent)
        else { return nil }
        let api = APIClient(client: client(of: configuration, mode), backend: backend, hasAccount: false)
        var client = OAuthSignIn.Client(id: clientID)
        client.scope = server.settings["scope"]
        client.audience = server.settings["audience"]
        client.secret = { [servers, server] () throws(StorageError) in try servers.clientSecret(for: server) }
        return OAuthSignIn(api: api, client: client)
    }
}
