public import Domain

/// The sign-in form.
public final class LoginViewModel: ViewModel<Account> {
    private let useCase: any LoginUseCase

    public init(_ useCase: any LoginUseCase) { self.useCase = useCase }

    public func login(name: String, password: Password) async {
        await load { _ async throws(AppError) in try await useCase.login(name: name, password: password) }
    }
}
