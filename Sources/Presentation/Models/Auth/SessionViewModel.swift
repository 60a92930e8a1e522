public import StrataDomain

/// The view model that tells the UI who is signed in.
public final class SessionViewModel: ViewModel<Session> {
    private let useCase: any AccountUseCase

    /// Reads the stored session immediately, so the state is never `idle`.
    public init(_ useCase: any AccountUseCase) {
        self.useCase = useCase
        super.init()
        refresh()
    }

    /// Nil if the user is signed out, or if the session could not be read. An ended sign-in still has an account.
    public var account: Account? { state.content?.account }

    /// Reads the stored session again. No request is sent.
    public func refresh() {
        do { setState(.loaded(try useCase.session())) } catch { setState(.failed(UserMessage(error), previous: nil)) }
    }

    /// Updates the state each time that a sign-in begins or ends in this process, until the task is cancelled.
    public func follow() async {
        let changes = useCase.sessionChanges()
        refresh()
        for await _ in changes { refresh() }
    }

    /// If `failure` means that the sign-in has ended, returns the account that must sign in again. Otherwise returns
    /// nil.
    public func accountToSignInAgain(after failure: AppError) -> Account? {
        guard failure.rootCause == .unauthorized(.ended) else { return nil }
        refresh()
        return account
    }
}
