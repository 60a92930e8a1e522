import StrataData
package import StrataInfrastructure

extension ReferenceBackend: SocketEndpoints {
    package var events: Endpoint<Void> { Endpoint(.get, ["events"]) }
}
