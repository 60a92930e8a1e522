import EngineData
import StrataData
import StrataDomain

extension Wiring {
    var users: any UserUseCase {
        let remote = RemoteUserRepository(api: api, endpoints: account.backend, session: link.session)
        return DefaultUserUseCase(users: OfflineUserRepository(remote, session: link.session, mode: mode))
    }
}
