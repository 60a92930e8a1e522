import Domain
import Infrastructure

/// What a request was for. The same status means different things to different operations.
enum Operation {
    case login
    case read(AppError.Resource = .route)
    case write(AppError.Resource = .route)
}

/// The one place where a `NetworkError` becomes an `AppError`.
struct ErrorMapper {
    let operation: Operation
    /// Whether someone was signed in, which tells a sign-in that has ended from one that never began.
    let hasAccount: Bool
    /// Reads the backend's own shape of a validation error.
    let fieldErrors: (HTTPResponse) -> [FieldError]

    func map(_ error: NetworkError) -> AppError {
        let attempts = error.attempts > 1 ? ", \(error.attempts) attempts" : ""
        Trail.note(
            .infrastructure, saw: error.request ?? "request", made: error.detail + attempts, file: error.file,
            line: error.line)
        var mapped = meaning(of: error)
        if case .write = operation, error.mayHaveLanded { mapped = .outcomeUnknown(cause: mapped) }
        Trail.note(.data, saw: error.description, made: mapped.summary)
        return mapped
    }

    private func meaning(of error: NetworkError) -> AppError {
        switch error.reason {
        case .transport(let failure): meaning(of: failure)
        case .status(let response): meaning(of: response, isFromRefresh: error.isFromRefresh)
        case .invalidResponse: .decoding(.notHTTP)
        case .emptyBody: .decoding(.empty)
        case .tooLarge(let limit): .decoding(.tooLarge(limit: limit))
        case .decoding(.html): .decoding(.webPage)
        case .decoding(.notJSON): .decoding(.malformed)
        case .decoding(.tooManyValues(let limit)): .decoding(.tooManyValues(limit: limit))
        case .decoding(.field(let path)): .decoding(.field(path))
        case .redirect(.tooMany(let limit)): .server(.tooManyRedirects(limit: limit))
        case .redirect(.toPlainHTTP): .insecureConnection(.downgrade)
        case .redirect(.notFollowed): .server(.redirectNotFollowed)
        case .signedOut: .unauthorized(hasAccount ? .ended : .notSignedIn)
        case .storage(let error): error.meaning
        }
    }

    private func meaning(of failure: NetworkError.TransportFailure) -> AppError {
        switch failure {
        case .badRequest: .invalid(.request, .notSendable)
        case .nameNotFound: .networkUnavailable(.nameNotFound)
        case .refused: .networkUnavailable(.refused)
        case .connectionLost: .networkUnavailable(.connectionLost)
        case .timedOut: .timedOut
        case .cancelled: .cancelled
        case .plainHTTP: .insecureConnection(.plainHTTP)
        case .tlsCertificate: .insecureConnection(.certificate)
        case .tlsHostName: .insecureConnection(.hostName)
        case .tlsPin: .insecureConnection(.pin)
        case .tlsHandshake: .insecureConnection(.handshake)
        case .tlsAuthorityFile: .insecureConnection(.unreadableAuthority)
        }
    }

    private func meaning(of response: HTTPResponse, isFromRefresh: Bool) -> AppError {
        switch (response.status.code, operation) {
        case (408, _): return .timedOut
        case (429, _): return .rateLimited(retryAfter: response.retryAfter())
        case (503, _): return .server(.maintenance(retryAfter: response.retryAfter()))
        // These three come from something on the way, before the API has seen the request.
        case (407, _), (421, _), (425, _): return .server(.intercepted)
        case (401, _) where isFromRefresh: return .unauthorized(.refused)
        // The user's own request was never judged, so this must not read as a verdict on it.
        case _ where isFromRefresh: return .server(.failed(status: response.status.code))
        case (100...199, _): return .decoding(.notHTTP)
        case (300...399, _): return .server(.redirectNotFollowed)
        case (400, _), (413, _), (415, _), (422, _):
            let fields = fieldErrors(response)
            return fields.isEmpty ? .invalid(.request, .refusedByServer(nil)) : .invalidInput(fields)
        case (401, .login): return .invalidCredentials
        case (401, _): return .unauthorized(.refused)
        case (403, _): return .forbidden
        case (404, .login), (410, .login): return .notFound(.route)
        case (404, .read(let subject)), (404, .write(let subject)), (410, .read(let subject)),
            (410, .write(let subject)):
            return .notFound(subject)
        case (409, _), (412, _): return .conflict(.refused)
        case (400...499, _): return .unknown(status: response.status.code)
        default: return .server(.failed(status: response.status.code))
        }
    }
}

extension FieldError {
    /// A server's reason is cut short, and dropped if it is a page of markup.
    init(serverField name: String, reason: String?) {
        let text = reason.flatMap { $0.isEmpty || $0.hasPrefix("<") ? nil : String($0.prefix(300)) }
        self.init(Field(String(name.prefix(50))), .refusedByServer(text))
    }
}
