public import Domain

/// The forms that open an account, change its password and leave it.
public final class AccountViewModel: ViewModel<AccountViewModel.Outcome> {
    public enum Outcome: Equatable, Sendable {
        case registered(Account)
        case passwordChanged
        case signedOut(serverKnows: Bool)
    }

    private let useCase: any AccountUseCase

    public init(_ useCase: any AccountUseCase) { self.useCase = useCase }

    public func register(email: String, name: String, password: Password, repeated: Password) async {
        await load { _ async throws(AppError) in
            .registered(try await useCase.register(email: email, name: name, password: password, repeated: repeated))
        }
    }

    public func changePassword(from current: Password, to new: Password, repeated: Password) async {
        await load { _ async throws(AppError) in
            try await useCase.changePassword(from: current, to: new, repeated: repeated)
            return .passwordChanged
        }
    }

    public func logout(discardingUnsent: Bool) async {
        await load { _ async throws(AppError) in
            .signedOut(serverKnows: try await useCase.logout(discardingUnsent: discardingUnsent))
        }
    }
}
