/// Signs the user in.
public protocol LoginUseCase: Sendable {
    func login(name: String, password: Password) async throws(AppError) -> Account
}

/// Checks the form, then asks the server.
public struct ValidatingLogin: LoginUseCase {
    private let auth: any AuthRepository
    private let capabilities: Capabilities

    public init(auth: any AuthRepository, capabilities: Capabilities) {
        self.auth = auth
        self.capabilities = capabilities
    }

    public func login(name: String, password: Password) async throws(AppError) -> Account {
        let name = name.trimmed
        try validate { form in
            if capabilities.has(.emailSignIn) {
                form.email(name)
            } else {
                form.require(!name.isEmpty, .username, else: .required)
            }
            // No length is checked: an old password may be shorter than a new one must be.
            form.require(!password.revealed.isEmpty, .password, else: .required)
        }
        do { return try await auth.login(name: name, password: password) } catch { throw error.noted() }
    }
}
