package import EngineEndpoints
package import EngineInfrastructure
package import StrataInfrastructure

extension PocketBaseBackend: EventStreamEndpoints {
    package var events: Endpoint<Void> { Endpoint(.get, ["api", "realtime"], needsToken: false) }

    /// PocketBase's first event carries the client id that is needed to subscribe.
    package func subscription(after event: ServerEvent, to collections: [RemoteCollection]) -> Endpoint<Void>? {
        guard event.name == "PB_CONNECT" else { return nil }
        let topics = collections.map { $0.path + "/*" }
        return Endpoint(
            .post, ["api", "realtime"], body: .json(["clientId": .string(event.id), "subscriptions": .strings(topics)]))
    }
}
