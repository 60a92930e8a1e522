public import EngineDomain
import Observation
public import StrataDomain
public import StrataPresentation

/// Signs the user in through a browser. To stop waiting, cancel the task that runs `signIn`.
@Observable
public final class DeviceLoginViewModel: ViewModel<Account> {
    /// The code to show while the app waits for the user to sign in. Nil at other times.
    public private(set) var code: DeviceCode?
    private let useCase: any DeviceLoginUseCase

    /// No code is requested until `signIn` is called.
    public init(_ useCase: any DeviceLoginUseCase) { self.useCase = useCase }

    /// Requests a code, and waits for the user. `show` is for a front end that does not observe `code`. A second call
    /// does nothing while one is running.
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
