package import StrataDomain
package import StrataEndpoints
package import StrataInfrastructure

/// Sends a repository's requests through Infrastructure. `send` takes an endpoint, and returns the decoded value or
/// throws an `AppError`.
package struct APIClient: Sendable {
    package let client: HTTPClient
    package let backend: any Backend
    private let hasAccount: Bool

    package init(client: HTTPClient, backend: any Backend, hasAccount: Bool) {
        self.client = client
        self.backend = backend
        self.hasAccount = hasAccount
    }

    package func send<Response>(
        _ endpoint: Endpoint<Response>, to operation: Operation, function: String = #function, file: String = #fileID,
        line: Int = #line
    ) async throws(AppError) -> Response {
        do {
            let call = try prepare(endpoint, function: function, file: file, line: line)
            return try await call.fire()
        } catch {
            throw mapper(for: operation).map(error)
        }
    }

    package func mapper(for operation: Operation) -> ErrorMapper {
        ErrorMapper(
            operation: operation, hasAccount: hasAccount, fieldErrors: backend.fieldErrors, restated: backend.restated,
            signInProblem: backend.signInProblem, failure: backend.failure)
    }

    /// Creates a call with the current task's `RequestOptions`. The last three arguments tell `trace` and `why` where
    /// the request was made.
    package func prepare<Response>(
        _ endpoint: Endpoint<Response>, function: String = #function, file: String = #fileID, line: Int = #line
    ) throws(NetworkError) -> Call<Response> {
        var call = try client.call(endpoint)
        Trail.recordRequest(file: file, line: line)
        Trace.record("repository", function, file: file, line: line)
        Trace.record("request", call.request.method.rawValue + " " + call.request.shownTarget, line: #line - 3)
        let options = RequestOptions.current
        call.request.isBackground = options.isBackground
        call.request.isPartOfLongJob = options.isLongJob
        switch (call.request.timeout, options.timeout) {
        case (.whole, let limit?): call.request.timeout = .whole(limit)
        case (.withoutProgress, let limit?): call.request.timeout = .withoutProgress(limit)
        case (_, nil): break
        }
        return call
    }
}
