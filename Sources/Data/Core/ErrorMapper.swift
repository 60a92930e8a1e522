package import StrataDomain
package import StrataInfrastructure

/// The purpose of a request. The same HTTP status means different things for different operations.
package enum Operation {
    case login
    case read(AppError.Resource = .route)
    case write(AppError.Resource = .route)

    var subject: AppError.Resource {
        switch self {
        case .login: .route
        case .read(let subject), .write(let subject): subject
        }
    }
}

/// An `AppError` together with the source line that created it, which the `why` command shows.
struct Mapped {
    let error: AppError
    let file: String
    let line: Int

    init(_ error: AppError, file: String = #fileID, line: Int = #line) {
        self.error = error
        self.file = file
        self.line = line
    }
}

/// Turns a `NetworkError` into an `AppError`. A repository may then replace the result with a more specific error.
package struct ErrorMapper {
    let operation: Operation
    /// Whether a user was signed in. The mapper uses this to choose between `ended` and `notSignedIn`.
    let hasAccount: Bool
    /// Decodes validation errors from the backend's own error format.
    let fieldErrors: (HTTPResponse) -> [FieldError]
    /// Changes the status of an error response to the one that most servers would use. See `Backend.restated`.
    var restated: (HTTPResponse) -> HTTPResponse = { $0 }
    var signInProblem: (HTTPResponse) -> AppError.SignInProblem? = { _ in nil }
    var failure: (HTTPResponse) -> FailureCode? = { _ in nil }

    package func map(_ error: NetworkError) -> AppError {
        let mapped = meaning(of: error)
        var result = mapped.error
        if case .write = operation, error.mayHaveBeenSaved { result = .outcomeUnknown(cause: result) }

        let attempts = error.attempts > 1 ? ", \(error.attempts) attempts" : ""
        let cause = (error.response?.status.name ?? error.cause).map { " (\($0)\(attempts))" } ?? attempts
        Trail.record(
            .infrastructure, saw: error.request ?? "request", made: "NetworkError.\(error)\(cause)", file: error.file,
            line: error.line)
        Trail.record(
            .data, saw: "NetworkError.\(error)", made: "AppError.\(result.summary)", file: mapped.file,
            line: mapped.line)
        return result
    }

    private func meaning(of error: NetworkError) -> Mapped {
        switch error.reason {
        case .transport(let failure):
            error.proxy.map { Mapped(.networkUnavailable(.proxy($0))) } ?? meaning(of: failure)
        case .status(let response): meaning(of: restated(response), isFromRefresh: error.isFromRefresh)
        case .invalidResponse: Mapped(.decoding(.wrongProtocol))
        case .emptyBody: Mapped(.decoding(.empty))
        case .tooLarge(let limit): Mapped(.decoding(.tooLarge(limit: limit)))
        case .decoding(.html): Mapped(.decoding(.webPage))
        case .decoding(.notJSON): Mapped(.decoding(.malformed))
        case .decoding(.tooManyValues(let limit)): Mapped(.decoding(.tooManyValues(limit: limit)))
        case .decoding(.field(let path)): Mapped(.decoding(.field(path)))
        case .redirect(.tooMany(let limit)): Mapped(.server(.tooManyRedirects(limit: limit)))
        case .redirect(.toPlainHTTP): Mapped(.insecureConnection(.downgrade))
        case .redirect(.notFollowed): Mapped(.server(.redirectNotFollowed))
        case .signedOut: Mapped(.unauthorized(hasAccount ? .ended : .notSignedIn))
        case .storage(let error): error.meaning
        }
    }

    private func meaning(of failure: NetworkError.TransportFailure) -> Mapped {
        switch failure {
        case .badRequest: Mapped(.invalid(FieldError.wholeInput, .notSendable))
        case .workingOffline: Mapped(.networkUnavailable(.workingOffline))
        case .nameNotFound: Mapped(.networkUnavailable(.nameNotFound))
        case .refused: Mapped(.networkUnavailable(.refused))
        case .connectionLost: Mapped(.networkUnavailable(.connectionLost))
        case .timedOut: Mapped(.timedOut)
        case .cancelled: Mapped(.cancelled)
        case .plainHTTP: Mapped(.insecureConnection(.unencrypted))
        case .tlsCertificate: Mapped(.insecureConnection(.certificate))
        case .tlsHostName: Mapped(.insecureConnection(.hostName))
        case .tlsPin: Mapped(.insecureConnection(.unexpectedKey))
        case .tlsHandshake: Mapped(.insecureConnection(.handshake))
        case .tlsAuthorityFile: Mapped(.insecureConnection(.unreadableAuthority))
        }
    }

    private func meaning(of response: HTTPResponse, isFromRefresh: Bool) -> Mapped {
        if case .login = operation, let problem = signInProblem(response) { return Mapped(.unauthorized(problem)) }
        if response.status.category == .clientError, !isFromRefresh, let code = failure(response) {
            return Mapped(.custom(code))
        }
        return switch (response.status.code, operation) {
        case (408, _): Mapped(.timedOut)
        case (429, _): Mapped(.rateLimited(retryAfter: response.retryAfter()))
        case (503, _): Mapped(.server(.maintenance(retryAfter: response.retryAfter())))
        // These three statuses come from a proxy or a gateway, before the API has seen the request.
        case (407, _), (421, _), (425, _): Mapped(.server(.intercepted))
        case (401, .login): Mapped(.invalidCredentials)
        case (401, _): Mapped(.unauthorized(.refused))
        // The token refresh failed, so the status says nothing about the user's own request.
        case _ where isFromRefresh: Mapped(.server(.failed(code: response.status.code)))
        case (100...199, _): Mapped(.decoding(.wrongProtocol))
        case (300...399, _): Mapped(.server(.redirectNotFollowed))
        case (413, _): Mapped(.invalid(FieldError.wholeInput, .tooLargeForServer))
        case (400, _), (415, _), (422, _): Mapped(.invalidInput(reasons(in: response)))
        case (403, _): Mapped(.forbidden)
        case (404, _), (410, _): Mapped(.notFound(operation.subject))
        case (409, _), (412, _): Mapped(.conflict(.refused))
        case (400...499, _): Mapped(.unknown(code: response.status.code))
        default: Mapped(.server(.failed(code: response.status.code)))
        }
    }

    private func reasons(in response: HTTPResponse) -> [FieldError] {
        let errors = fieldErrors(response)
        return errors.isEmpty ? [FieldError(FieldError.wholeInput, .refusedByServer(nil))] : Array(errors.prefix(20))
    }
}
