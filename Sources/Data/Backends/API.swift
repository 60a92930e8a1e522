import Domain
import Infrastructure

/// The border between Infrastructure and the repositories: an endpoint goes in, and a value or an `AppError` comes out.
struct API: Sendable {
    let client: HTTPClient
    let backend: any Backend
    let hasAccount: Bool

    /// `token` stands in for the stored one during a login, before there is any.
    func send<Response>(_ endpoint: Endpoint<Response>, to operation: Operation, bearing token: Secret? = nil)
        async throws(AppError) -> Response
    {
        try await perform(operation) { () async throws(NetworkError) in
            var call = try prepare(endpoint)
            if let token {
                call.request.needsToken = false
                call.request.secretHeaders["Authorization"] = Secret("Bearer " + token.revealed)
            }
            return try await call.fire()
        }
    }

    /// Sets a call up with the options of the current task.
    func prepare<Response>(_ endpoint: Endpoint<Response>) throws(NetworkError) -> Call<Response> {
        var call = try client.call(endpoint)
        let options = RequestOptions.current
        call.request.isBackground = options.isBackground
        switch (call.request.timeout, options.timeout) {
        case (.whole, let limit?): call.request.timeout = .whole(limit)
        case (.withoutProgress, let limit?): call.request.timeout = .withoutProgress(limit)
        case (_, nil): break
        }
        return call
    }

    func perform<Value>(_ operation: Operation, _ work: () async throws(NetworkError) -> Value) async throws(AppError)
        -> Value
    {
        if RequestOptions.current.isOffline { throw .networkUnavailable(.workingOffline) }
        do { return try await work() } catch {
            throw ErrorMapper(operation: operation, hasAccount: hasAccount, fieldErrors: backend.fieldErrors).map(error)
        }
    }
}
