/// Signs the user in.
public protocol LoginUseCase: Sendable {
    /// Whether the user signs in with an email address instead of a username.
    var needsEmail: Bool { get }
    /// - Returns: The validation errors of the form. No request is sent.
    func errors(name: String, password: Password) -> [FieldError]
    /// - Returns: The account, which is signed in from now on.
    /// - Throws: `invalidInput` before any request is sent, `invalidCredentials`, or an outage error (see
    ///   `AppError.isOutage`).
    func login(name: String, password: Password) async throws(AppError) -> Account
}

/// Validates the sign-in form, and then calls the repository.
public struct DefaultLoginUseCase: LoginUseCase {
    private let auth: any AuthRepository

    public init(auth: any AuthRepository) { self.auth = auth }

    public var needsEmail: Bool { auth.capabilities.contains(.emailSignIn) }

    /// An invalid name is reported for the field `email` or `username`, depending on which one the server uses.
    public func errors(name: String, password: Password) -> [FieldError] {
        Validation { form in
            if needsEmail {
                form.email(name.trimmed)
            } else {
                form.require(!name.trimmed.isEmpty, "username", else: .required)
            }
            // The length is not checked, because an old password may be shorter than the minimum for new ones.
            form.require(!password.revealed.isEmpty, "password", else: .required)
        }.errors
    }

    /// Trims the name, and sends the password as it was typed.
    public func login(name: String, password: Password) async throws(AppError) -> Account {
        try validate { $0.add(errors(name: name, password: password)) }
        return try await auth.login(name: name.trimmed, password: password)
    }
}

extension Validation {
    mutating func email(_ text: String) {
        let parts = text.split(separator: "@", omittingEmptySubsequences: false)
        let isEmail = parts.count == 2 && !parts.contains("") && !text.contains(where: \.isWhitespace)
        require(isEmail, "email", else: text.isEmpty ? .required : .notAnEmail)
    }
}
