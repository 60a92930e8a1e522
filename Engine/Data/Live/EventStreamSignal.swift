package import EngineEndpoints
package import EngineInfrastructure
package import StrataData
package import StrataDomain
package import StrataEndpoints
package import StrataInfrastructure

/// A backend with a stream of server-sent events, where any event means that some collection may have changed.
package protocol EventStreamEndpoints: Backend {
    var events: Endpoint<Void> { get }
    /// The request to send after `event` so that the server sends further events, or nil if none is needed.
    func subscription(after event: ServerEvent, to collections: [RemoteCollection]) -> Endpoint<Void>?
}

package struct EventStreamSignal: RemoteSignal {
    /// An event stream has no ping, and is silent both when the connection is dead and when its token has expired. So a
    /// signal is also sent at this interval, and the read that follows the signal detects either problem.
    private static let checkInterval: Duration = .seconds(8)

    private let api: APIClient
    private let endpoints: any EventStreamEndpoints
    private let collections: [RemoteCollection]

    /// Nil for a backend that has no such stream.
    package init?(api: APIClient, collections: [RemoteCollection]) {
        guard let endpoints = api.backend as? any EventStreamEndpoints else { return nil }
        self.api = api
        self.endpoints = endpoints
        self.collections = collections
    }

    package var endpoint: Endpoint<Void> { endpoints.events }

    /// Servers close a stream that has been open for a long time. That is not an interruption, so the stream is
    /// reopened.
    package func listen(onSignal: @escaping @Sendable () -> Void) async throws(AppError) {
        let checking = Task { while (try? await Task.sleep(for: Self.checkInterval)) != nil { onSignal() } }
        defer { checking.cancel() }
        var opened: ContinuousClock.Instant
        repeat {
            opened = .now
            try await readStream(onSignal)
        } while .now - opened > Self.checkInterval && !Task.isCancelled
    }

    private func readStream(_ onSignal: () -> Void) async throws(AppError) {
        let request: HTTPRequest
        do { request = try api.prepare(endpoint).request } catch { throw api.mapper(for: .read()).map(error) }
        for await result in api.client.events(request) {
            let event = try result.mapError(api.mapper(for: .read()).map).get()
            if let subscription = endpoints.subscription(after: event, to: collections) {
                try await api.send(subscription, to: .read())
            }
            onSignal()
        }
    }
}
