import DataLayer
import Domain

extension Wiring {
    var users: any UserUseCase {
        DefaultUserUseCase(
            users: RemoteUserRepository(api: api, endpoints: account.backend, session: link.session, mode: mode))
    }
}
