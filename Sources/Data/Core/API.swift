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

    /// A write that is answered with 204. A portal can answer 200 to anything, so any other success is believed only
    /// if the profile answers readably right afterwards.
    func sendExpectingNoContent(_ endpoint: Endpoint<Void>, to operation: Operation) async throws(AppError) {
        guard try await send(endpoint.status, to: operation) != 204 else { return }
        do { _ = try await send(backend.profile, to: .read()) } catch {
            throw .outcomeUnknown(cause: .server(.intercepted))
        }
    }

    /// Returns nil if the server has ended the sign-in. A gateway can answer 401 too, so that is believed only if the
    /// health route answers right afterwards.
    func refresh(_ tokens: Tokens) async throws(NetworkError) -> Tokens? {
        do { return try await prepare(backend.refresh(tokens)).fire() } catch {
            guard let response = error.response, backend.meansBadToken(response) || response.isInvalidGrant,
                await (try? prepare(backend.health).fire()) != nil
            else { throw error }
            return nil
        }
    }

    /// Sets a call up with the options of the current task.
    func prepare<Response>(_ endpoint: Endpoint<Response>) throws(NetworkError) -> Call<Response> {
        var call = try client.call(endpoint)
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

    func perform<Value>(_ operation: Operation, _ work: () async throws(NetworkError) -> Value) async throws(AppError)
        -> Value
    {
        if RequestOptions.current.isOffline { throw .networkUnavailable(.workingOffline) }
        do { return try await work() } catch {
            throw ErrorMapper(operation: operation, hasAccount: hasAccount, fieldErrors: backend.fieldErrors).map(error)
        }
    }
}

extension HTTPResponse {
    /// How OAuth 2 (RFC 6749, section 5.2) refuses a refresh token.
    fileprivate var isInvalidGrant: Bool {
        struct Refusal: Decodable { let error: String }
        return status.category == .clientError && (try? decoded() as Refusal)?.error == "invalid_grant"
    }
}
