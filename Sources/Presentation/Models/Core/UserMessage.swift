public import StrataDomain

/// An error message that is ready to show, together with what the user can do about the error.
public struct UserMessage: Error, Equatable, Sendable {
    /// The message for one field.
    public struct Detail: Equatable, Sendable {
        public let field: String
        /// Set when the field is a cell of an imported file.
        public let row: Int?
        /// The title of the record that the field belongs to. Set when many records are written at once.
        public let record: String?
        public let text: String
    }

    public let text: String
    /// The suggested next action. Each UI decides how to offer it.
    public let recovery: Recovery
    /// One message for each affected field. Empty if the error is not about specific fields.
    public let details: [Detail]
    /// The original error, for code that must distinguish between errors.
    public let error: AppError

    /// Turns the error into a message, without recording anything in the `Trail`.
    public init(_ error: AppError) {
        let wording = error.wording
        self.error = error
        text = wording.text
        recovery = wording.recovery
        details = wording.details
    }

    /// Turns the error into a message, and records the Domain and Presentation steps in the `Trail` for `why`.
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

    /// The error's name and exit status. Scripts rely on both values.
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

/// To provide messages for app-specific errors, make `FailureCode` conform to this protocol.
public protocol WordedFailure {
    /// The message text and the suggested recovery. Nil for a code that this version of the app does not know.
    var message: (text: String, recovery: Recovery)? { get }
}
