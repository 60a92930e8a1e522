/// Turns a reply that is not a success into an error, so that no failure's body is ever decoded as a result.
package struct StatusCheck: HTTPMiddleware {
    package init() {}

    package func send(_ request: HTTPRequest, next: any HTTPTransport) async throws(NetworkError) -> HTTPResponse {
        let response = try await next.send(request)
        if response.status.category == .success || request.expectedStatuses.contains(response.status) {
            return response
        }
        // Only a 4xx promises that the server did nothing.
        throw NetworkError(.status(response), mayHaveBeenSaved: response.status.category != .clientError)
    }
}
