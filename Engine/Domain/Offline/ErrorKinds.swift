public import Domain

extension AppError {
    /// Whether a request was answered with a no. It does not say that the API itself gave that answer.
    public var isRefusal: Bool {
        switch self {
        case .invalidInput, .forbidden, .notFound, .conflict, .unknown, .custom: true
        default: false
        }
    }

    /// Whether the server has said that there are too many requests.
    package var asksToWait: Bool {
        switch self {
        case .rateLimited: true
        case .outcomeUnknown(let cause, _): cause?.asksToWait == true
        default: false
        }
    }
}
