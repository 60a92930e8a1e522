/// Adds the user's secret headers to each request for one origin. The headers are loaded for the first such request.
public final class SecretHeaders: HTTPMiddleware {
    private let origin: Origin
    private let load: @Sendable () throws(StorageError) -> [String: Secret]
    private let loaded = Guarded<[String: Secret]?>(nil)

    /// `load` is not called again once it has succeeded.
    public init(for origin: Origin, load: @escaping @Sendable () throws(StorageError) -> [String: Secret]) {
        self.origin = origin
        self.load = load
    }

    /// A request to another origin is not changed. If a request already has a secret header of the same name, the
    /// request's value is kept.
    public func send(_ request: HTTPRequest, next: any HTTPTransport) async throws(NetworkError) -> HTTPResponse {
        var request = request
        if request.address.origin == origin {
            do {
                let secrets = try loaded.update { headers throws(StorageError) in
                    if headers == nil { headers = try load() }
                    return headers ?? [:]
                }
                request.secretHeaders.merge(secrets) { own, _ in own }
            } catch { throw NetworkError(.storage(error)) }
        }
        return try await next.send(request)
    }
}
