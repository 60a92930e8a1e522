/// Turns a response with an error status into a `NetworkError`, so that an error body is never decoded as a result.
package struct StatusCheck: HTTPMiddleware {
    package init() {}

    package func send(_ request: HTTPRequest, next: any HTTPTransport) async throws(NetworkError) -> HTTPResponse {
        let response = try await next.send(request)
        if response.status.category == .success || request.expectedStatuses.contains(response.status) {
            return response
        }
        // Only a 4xx status guarantees that the server changed nothing.
        throw NetworkError(.status(response), mayHaveBeenSaved: response.status.category != .clientError)
    }
}
