extension AppError {
    /// Whether the request was rejected. The rejection may come from something in front of the API, such as a proxy.
    public var isRefusal: Bool {
        switch self {
        case .invalidInput, .forbidden, .notFound, .conflict, .unknown, .custom: true
        default: false
        }
    }

    /// The server answered a create with a success status, but with no body and no `Location` header that leads to the
    /// new record.
    package static let createdWithoutID = AppError.decoding(.field("Location"))

    /// Whether a write stays in the outbox until the user decides about it.
    package var isParked: Bool { if case .parked = engineError { true } else { false } }

    /// Whether no connection could be made at all.
    package var meansNoServer: Bool {
        switch self {
        case .networkUnavailable(.refused), .networkUnavailable(.nameNotFound), .networkUnavailable(.proxy): true
        default: false
        }
    }

    /// Whether the server has said that there are too many requests.
    package var asksToWait: Bool {
        if case .rateLimited = rootCause { true } else { false }
    }
}
