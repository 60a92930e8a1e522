package import StrataDomain
package import StrataEndpoints
package import StrataInfrastructure

/// The border between Infrastructure and the repositories: an endpoint goes in, and a value or an `AppError` comes out.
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

    /// Sets a call up with the options of the current task. The last three arguments are for `trace`.
    package func prepare<Response>(
        _ endpoint: Endpoint<Response>, function: String = #function, file: String = #fileID, line: Int = #line
    ) throws(NetworkError) -> Call<Response> {
        var call = try client.call(endpoint)
        Trail.recordRequest(file: file, line: line)
        Trace.record("repository", function, file: file, line: line)
        Trace.record("request", call.request.method.rawValue + " " + call.request.shownTarget, line: #line - 2)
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
