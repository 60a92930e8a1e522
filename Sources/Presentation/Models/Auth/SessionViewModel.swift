public import StrataDomain

/// Who is signed in.
public final class SessionViewModel: ViewModel<Session> {
    private let useCase: any AccountUseCase

    /// Reads the stored session at once, so the state is never idle.
    public init(_ useCase: any AccountUseCase) {
        self.useCase = useCase
        super.init()
        refresh()
    }

    /// Nil when signed out, or if the session could not be read. A sign-in that has ended still has one.
    public var account: Account? { state.content?.account }

    /// Reads what is stored. No request is made.
    public func refresh() {
        do { setState(.loaded(try useCase.session())) } catch { setState(.failed(UserMessage(error), previous: nil)) }
    }

    /// Keeps the state current until it is cancelled, wherever in this process a sign-in begins or ends.
    public func follow() async {
        let changes = useCase.sessionChanges()
        refresh()
        for await _ in changes { refresh() }
    }

    /// The account whose password would let the user go on after `failure`, if that is all it takes.
    public func accountToSignInAgain(after failure: AppError) -> Account? {
        guard failure.rootCause == .unauthorized(.ended) else { return nil }
        refresh()
        return account
    }
}
