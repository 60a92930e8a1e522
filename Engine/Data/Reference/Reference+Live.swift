import DataLayer
package import Infrastructure

extension ReferenceBackend: SocketEndpoints {
    package var events: Endpoint<Void> { Endpoint(.get, ["events"]) }
}
