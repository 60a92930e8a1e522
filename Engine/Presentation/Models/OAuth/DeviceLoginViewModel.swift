public import EngineDomain
import Observation
public import StrataDomain
public import StrataPresentation

/// A sign-in through a browser. Cancel the task of `signIn` to give it up.
@Observable
public final class DeviceLoginViewModel: ViewModel<Account> {
    /// What to show while the user is awaited.
    public private(set) var code: DeviceCode?
    private let useCase: any DeviceLoginUseCase

    /// No code is asked for until `signIn`.
    public init(_ useCase: any DeviceLoginUseCase) { self.useCase = useCase }

    /// `show` is for a front end that does not observe `code`. A second call while one runs does nothing.
    public func signIn(show: (DeviceCode) -> Void = { _ in }) async {
        guard !state.isLoading else { return }
        await load(showing: nil) { () async throws(AppError) in
            defer { code = nil }
            let code = try await useCase.start()
            self.code = code
            show(code)
            return try await useCase.finish(code)
        }
    }
}
