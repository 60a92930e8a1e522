import Foundation
import StrataInfrastructure

/// One simulated failure, such as a dropped connection. The failure really happens on the connection, so the client
/// sees what it would see with a faulty server.
package struct Fault {
    enum Kind: String, CaseIterable {
        case status, slow, stall
        case dropBefore = "drop-before"
        case dropAfter = "drop-after"
        case truncated, html, malformed, empty, expired, revoked, offline, flaky, gateway
        case badWrite = "bad-write"
        case backup, restore

        var needsToken: Bool { self == .expired || self == .revoked }
    }

    var kind: Kind
    /// The HTTP status for `status` and `gateway`, the seconds for `slow`, or the failure rate for `flaky`.
    var value: Double?
    var retryAfter: Int?

    /// Applies the part of the fault that happens before the route runs. Returns whether the route should still run.
    func letsThrough(_ exchange: Exchange, accounts: Accounts) throws(Problem) -> Bool {
        switch kind {
        case .status:
            var problem = Problem(HTTPStatus(Int(value ?? 500)), "A fault was set.")
            problem.headers["Retry-After"] = retryAfter.map(String.init)
            throw problem
        case .gateway:
            let page = Array("<!doctype html><title>Gateway</title><p>No service is behind this address.".utf8)
            exchange.send(
                Reply(status: HTTPStatus(Int(value ?? 404)), headers: ["Content-Type": "text/html"], body: page))
            return false
        case .badWrite: throw Problem(500, "A fault was set.")
        case .slow: exchange.waitForClientToLeave(seconds: value ?? 0)
        case .expired: try accounts.expireToken(of: exchange)
        case .revoked: try accounts.revokeSession(of: exchange)
        case .stall, .dropBefore, .offline:
            if kind == .stall { exchange.waitForClientToLeave(seconds: 3_600) }
            exchange.hangUp()
            return false
        case .dropAfter, .truncated, .html, .malformed, .empty, .flaky, .backup, .restore: break
        }
        return true
    }

    var spoilsReply: Bool { [.dropAfter, .truncated, .html, .malformed, .empty].contains(kind) }

    /// Sends the route's response, which the fault may damage, replace or drop. Data that the route saved stays saved.
    func send(_ reply: Reply, on exchange: Exchange) {
        let status = reply.status == 204 || reply.status == 304 ? 200 : reply.status
        switch kind {
        case .dropAfter: exchange.hangUp()
        case .truncated: exchange.send(reply, cutShort: true)
        case .html:
            let page = "<!doctype html><title>Guest network</title><p>Accept the terms to go on."
            exchange.send(Reply(status: 200, headers: ["Content-Type": "text/html"], body: Array(page.utf8)))
        case .malformed: exchange.send(.json(#"{"data": [{"id": "#, status: status))
        case .empty: exchange.send(.json("", status: status))
        default: exchange.send(reply)
        }
    }

    /// Picks a pseudo-random fault, or none, for request number `turn`. The same seed always gives the same sequence.
    static func flaky(rate: Double, seed: Int, turn: Int) -> Fault? {
        let randomBytes = Digest.sha256(Array("\(seed) \(turn)".utf8)).map(Int.init)
        guard Double(randomBytes[0] << 8 | randomBytes[1]) < rate * 65_536 else { return nil }
        let mix = [
            Fault(kind: .status, value: 500), Fault(kind: .status, value: 503), Fault(kind: .status, value: 429),
            Fault(kind: .dropBefore), Fault(kind: .dropAfter), Fault(kind: .truncated),
        ]
        return mix[randomBytes[2] % mix.count]
    }
}
