/// Signs the user in.
public protocol LoginUseCase: Sendable {
    /// Whether the name is an email address, and not a username.
    var needsEmail: Bool { get }
    /// - Returns: What is wrong with the form. No request is made.
    func errors(name: String, password: Password) -> [FieldError]
    /// - Returns: The account, which is signed in from now on.
    /// - Throws: `invalidInput` before any request, `invalidCredentials`, or an outage.
    func login(name: String, password: Password) async throws(AppError) -> Account
}

/// Checks the form, then asks the server.
public struct DefaultLoginUseCase: LoginUseCase {
    private let auth: any AuthRepository

    /// `auth` decides which server it signs in to.
    public init(auth: any AuthRepository) { self.auth = auth }

    /// True where the server has the capability `emailSignIn`.
    public var needsEmail: Bool { auth.capabilities.contains(.emailSignIn) }

    /// Names the field `email` or `username`, as the server needs, and `password` if that is empty.
    public func errors(name: String, password: Password) -> [FieldError] {
        Validation { form in
            if needsEmail {
                form.email(name.trimmed)
            } else {
                form.require(!name.trimmed.isEmpty, "username", else: .required)
            }
            // No length is checked: an old password may be shorter than a new one must be.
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
