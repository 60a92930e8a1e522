import Observation
public import StrataDomain

/// The sign-in form.
@Observable
public final class LoginViewModel: FormViewModel<Account> {
    /// The email or username, as it is typed.
    public var name = ""
    /// It is emptied after each submit.
    public var password = Password("")
    private let useCase: any LoginUseCase

    /// Begins with an empty form.
    public init(_ useCase: any LoginUseCase) { self.useCase = useCase }

    /// Whether to ask for an email address, and not a username.
    public var needsEmail: Bool { useCase.needsEmail }

    public override var draftErrors: [FieldError] { useCase.errors(name: name, password: password) }

    /// The password is not kept afterwards, however it ends.
    public func submit() async {
        await submitOnce { () async throws(AppError) in
            defer { password = Password("") }
            return try await useCase.login(name: name, password: password)
        }
    }

    /// Fills the form in, and submits it.
    public func login(name: String, password: Password) async {
        self.name = name
        self.password = password
        await submit()
    }
}
