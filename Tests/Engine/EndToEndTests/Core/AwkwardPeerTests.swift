import Foundation
import Testing

@testable import StrataTestSupport

/// Against Tests/Engine/Peers/awkward_peer.py, which bends HTTP in ways that real servers and proxies do.
@Suite(.enabled(if: Project.hasPeers))
final class AwkwardPeerTests {
    private let machine = Machine()
    private var peer: Child?
    private var certificate: Certificate?

    private func signIn(_ behaviour: String, tls: Bool = false) async throws -> Child {
        certificate = tls ? try await Certificate() : nil
        let files = certificate.map { [$0.file, $0.key] } ?? []
        let peer = try Child(
            [Project.python!, Project.root + "/Tests/Engine/Peers/awkward_peer.py", behaviour] + files)
        self.peer = peer
        let url = "\(tls ? "https" : "http")://127.0.0.1:\(try await peer.firstLine())"
        try await machine.succeed("server add peer \(url) \(certificate.map { "--ca " + $0.file } ?? "")")
        machine["STRATA_SERVER"] = "peer"
        try await machine.succeed("login a@b --password-stdin", input: "x")
        return peer
    }

    private func upload(megabytes: Int, _ options: String = "") async throws -> Child.Result {
        let path = try machine.home.write("p.gif", Data("GIF89a".utf8) + Data(count: megabytes << 20))
        return try await machine.run("--json image upload 1 \(path) \(options)")
    }

    @Test func aDeadHTTP2ConnectionIsNotUsedAgain() async throws {
        _ = try await signIn("h2-goes-deaf", tls: true)
        try await machine.succeed("user deaf --timeout 0.5")
    }

    @Test func aGoAwayBeforeTheRequestIsNoUnknownOutcome() async throws {
        _ = try await signIn("h2-goes-away", tls: true)
        try await machine.succeed("", input: "user last\nprofile edit bio=x\n")
    }

    @Test func aProxyThatHangsUpOnConnectIsNoUnknownOutcome() async throws {
        let proxy = ScriptedServer { _ in .close }
        machine["https_proxy"] = proxy.url
        let line = "--json --server https://shop.invalid register a@b name=A --password-stdin"
        #expect(try await machine.run(line, input: "password").failure == "8 network_unavailable")
    }

    @Test func anEarly413IsHeard() async throws {
        _ = try await signIn("refuses-early")
        for _ in 1...5 { #expect(try await upload(megabytes: 15).failure == "3 invalid_input") }
    }

    @Test func anUploadThatMovesSlowlyDoesNotTimeOut() async throws {
        _ = try await signIn("reads-slowly")
        #expect(try await upload(megabytes: 3, "--timeout 0.7").errors == "")
    }

    @Test(arguments: ["early-hints", "two-connection-headers"])
    func aSocketOpensAfterAnUnusualHandshake(behaviour: String) async throws {
        _ = try await signIn(behaviour)
        #expect(try await machine.run("server check").output.contains("ok    GET /events"))
    }

    @Test func aSocketThatARestartingServerClosesIsOpenedAgainWithoutAnInterruption() async throws {
        let peer = try await signIn("closes-with-1012")
        let watch = try machine.start("watch")
        try await eventually { peer.output.ranges(of: "closed").count > 1 }
        #expect(watch.errors.contains("Watching for changes") && !watch.errors.contains("Watching resumes"))
    }
}
