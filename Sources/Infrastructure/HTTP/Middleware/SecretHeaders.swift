/// Adds the headers that the user keeps as secrets for one origin. They are loaded when the first request needs them.
public final class SecretHeaders: HTTPMiddleware {
    private let origin: Origin
    private let load: @Sendable () throws(StorageError) -> [String: Secret]
    private let loaded = Guarded<[String: Secret]?>(nil)

    /// `load` is not called again once it has succeeded.
    public init(for origin: Origin, load: @escaping @Sendable () throws(StorageError) -> [String: Secret]) {
        self.origin = origin
        self.load = load
    }

    /// A request to another origin passes unchanged. A request's own secret header of the same name wins.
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
