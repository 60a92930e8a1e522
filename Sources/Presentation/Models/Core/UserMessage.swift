public import StrataDomain

/// A failure in the user's words, and what they can do about it.
public struct UserMessage: Error, Equatable, Sendable {
    /// What is wrong with one field.
    public struct Detail: Equatable, Sendable {
        /// The field's name, as the error has it.
        public let field: String
        /// Set when the field is a cell of an imported file.
        public let row: Int?
        /// The title of the field's record, where many are written at once.
        public let record: String?
        /// What is wrong, in the user's words.
        public let text: String
    }

    /// What happened, ready to show.
    public let text: String
    /// What the user can do next, for a front end to offer in its own way.
    public let recovery: Recovery
    /// What is wrong with each field. Empty for a failure that names none.
    public let details: [Detail]
    /// The failure itself, for code that must tell one from another.
    public let error: AppError

    /// Words the error. It leaves no note on the `Trail`.
    public init(_ error: AppError) {
        let wording = error.wording
        self.error = error
        text = wording.text
        recovery = wording.recovery
        details = wording.details
    }

    /// Also notes the last steps of the failure's way, for `why`.
    package init(recording error: AppError) {
        self.init(error)
        let name = "AppError.\(error.summary)"
        if Trail.current?.steps.last?.layer != .domain {
            Trail.record(.domain, saw: name, made: "passed on", file: "", line: 0)
        }
        Trail.record(
            .presentation, saw: name, made: "UserMessage \"\(text)\"", file: error.wording.file,
            line: error.wording.line)
    }

    /// The name of the failure and an exit status, which scripts rely on.
    public var code: (name: String, status: Int32) {
        switch error {
        case .unknown: ("unknown", 1)
        case .storage: ("storage", 1)
        case .unsupported: ("unsupported", 1)
        case .invalidInput: ("invalid_input", 3)
        case .invalidCredentials: ("invalid_credentials", 4)
        case .unauthorized: ("unauthorized", 4)
        case .forbidden: ("forbidden", 5)
        case .notFound: ("not_found", 6)
        case .conflict: ("conflict", 7)
        case .networkUnavailable: ("network_unavailable", 8)
        case .timedOut: ("timed_out", 8)
        case .insecureConnection: ("insecure_connection", 8)
        case .server: ("server", 9)
        case .rateLimited: ("rate_limited", 9)
        case .decoding: ("decoding", 9)
        case .partlySaved: ("partly_saved", 9)
        case .outcomeUnknown: ("outcome_unknown", 10)
        case .custom(let code): (code.name, 11)
        case .cancelled: ("cancelled", 130)
        case .addOn(let error): (error.base as? any WordedAddOnError)?.code ?? ("unknown", 1)
        }
    }
}

/// An app that has failures of its own makes `FailureCode` conform to this.
public protocol WordedFailure {
    /// The sentence, and what the user can do. Nil for a code that this build does not know.
    var message: (text: String, recovery: Recovery)? { get }
}
