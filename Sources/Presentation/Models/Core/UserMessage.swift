public import Domain

/// A failure in the user's words: what happened, and what to do next.
public struct UserMessage: Error, Equatable, Sendable {
    /// What is wrong with one field.
    public struct Detail: Equatable, Sendable {
        public let field: String
        public let row: Int?
        public let text: String
    }

    public var text: String
    public var advice: String
    public var details: [Detail] = []
    /// Nil for wrong usage, which no layer below has seen.
    public internal(set) var error: AppError?
    /// The command that goes on from here, where running the failed one again would write twice.
    var resumption: [String]?
    private let file: String
    private let line: Int

    init(_ text: String, _ advice: String, details: [Detail] = [], file: String = #fileID, line: Int = #line) {
        self.text = text
        self.advice = advice
        self.details = details
        self.file = file
        self.line = line
    }

    public init(_ error: AppError) {
        self = error.wording
        self.error = error
    }

    /// The message for a command's own failure, with the last step noted on the trail.
    init(noting error: AppError) {
        self.init(error)
        Trail.note(.presentation, saw: error.summary, made: "\"\(text)\"", file: file, line: line)
    }

    /// The name of the failure and the exit status, which scripts rely on.
    public var code: (name: String, status: Int32) {
        switch error {
        case .unknown: ("unknown", 1)
        case .storage: ("storage", 1)
        case .unsupported: ("unsupported", 1)
        case nil: ("usage", 2)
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
        case .outcomeUnknown: ("outcome_unknown", 10)
        case .cancelled: ("cancelled", 130)
        }
    }
}
