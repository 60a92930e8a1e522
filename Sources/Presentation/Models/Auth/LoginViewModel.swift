import Observation
public import StrataDomain

/// The view model for the sign-in form.
@Observable
public final class LoginViewModel: FormViewModel<Account> {
    /// The email address or username that the user typed.
    public var name = ""
    /// The password is cleared after each submit.
    public var password = Password("")
    private let useCase: any LoginUseCase

    public init(_ useCase: any LoginUseCase) { self.useCase = useCase }

    /// Whether to ask for an email address instead of a username.
    public var needsEmail: Bool { useCase.needsEmail }

    public override var draftErrors: [FieldError] { useCase.errors(name: name, password: password) }

    /// Signs in, and then clears the password, whether or not the sign-in succeeded.
    public func submit() async {
        await submitOnce { () async throws(AppError) in
            defer { password = Password("") }
            return try await useCase.login(name: name, password: password)
        }
    }

    /// Fills in the form and submits it.
    public func login(name: String, password: Password) async {
        self.name = name
        self.password = password
        await submit()
    }
}
