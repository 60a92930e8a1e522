import Foundation
import Testing

@testable import StrataInfrastructure
@testable import StrataTestSupport

struct CurlTests {
    let transport = CurlTransport()

    @Test func reusesItsConnection() async throws {
        let server = ScriptedServer { _ in .http(200) }
        for _ in 1...3 { _ = try await transport.send(server.request()) }
        #expect(server.requests.map(\.connection) == [1, 1, 1])
    }

    @Test func aWriteToAServerThatThenDiesIsNotTakenForOneThatNeverLeft() async throws {
        let dying = Shared<ScriptedServer?>(nil)
        let server = ScriptedServer { request in
            guard request.path == "/write" else { return .http(200) }
            dying.update { $0.take() }?.stopListening()
            return .close
        }
        dying.update { $0 = server }
        _ = try await transport.send(server.request())
        #expect(await transport.failure(server.request(.post, "/write", body: "x"))?.mayHaveBeenSaved == true)
    }

    @Test func readsAChunkedReplyWithATrailer() async throws {
        let server = ScriptedServer { _ in
            .bytes(Data("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nok\r\n0\r\nX-Sum: 1\r\n\r\n".utf8))
        }
        #expect(try await transport.send(server.request()).body == Data("ok".utf8))
    }

    @Test func whatIsNotHTTPIsToldApart() async {
        let server = ScriptedServer { _ in .bytesThenClose(Data("SSH-2.0-x\r\n".utf8)) }
        #expect(await transport.failure(server.request())?.description == "invalidResponse")
        let endless = ScriptedServer { _ in .endless(head: "HTTP/1.1 200 OK\r\n", piece: Data("X-More: 1\r\n".utf8)) }
        #expect(await transport.failure(endless.request()) != nil)
    }

    @Test(arguments: [(64 << 20, true), (64 << 20 + 1, false)])
    func aCompressedReplyIsBoundedAfterDecompression(size: Int, fits: Bool) async throws {
        let folder = TemporaryFolder()
        try await Child(["sh", "-c", "head -c \(size) /dev/zero | gzip >\"$0\"/z", folder.path]).end()
        let packed = try Data(contentsOf: URL(filePath: folder.path + "/z"))
        let server = ScriptedServer { _ in .http(200, packed, headers: ["Content-Encoding": "gzip"]) }
        if fits {
            #expect(try await transport.send(server.request()).body.count == size)
        } else {
            #expect(await transport.failure(server.request())?.description == "tooLarge(limit: 67108864)")
        }
    }

    @Test func twoThousandCancellationsRacingTheirRepliesLeaveNothingOpen() async throws {
        let server = ScriptedServer { _ in .http(200, "ok") }
        func race() async -> Set<String> {
            let transport = CurlTransport()
            var (random, outcomes) = (SeededRandom(seed: 1), Set<String>())
            for _ in 1...2_000 {
                let sending = Task { () -> String in
                    do throws(NetworkError) { return try await transport.send(server.request()).description } catch {
                        return error.description
                    }
                }
                for _ in 0..<random.number(0...60) { await Task.yield() }
                sending.cancel()
                outcomes.insert(await sending.value)
            }
            return outcomes
        }
        #expect(await race().subtracting(["200 OK"]) == ["transport(.cancelled)"])
        // The server sees a connection end only when the transport has closed its descriptor.
        try await eventually("every connection to close") { server.openConnections == 0 }
    }

    @Test(.enabled(if: Project.hasPrograms))
    func aTLSFailureSaysWhichCheckFailed() async throws {
        let certificate = try await Certificate()
        let peer = try Child([
            "openssl", "s_server", "-www", "-no_dhe", "-accept", "127.0.0.1:0", "-cert", certificate.file, "-key",
            certificate.key,
        ])
        // It prints "ACCEPT 127.0.0.1:PORT".
        let port = try #require(try await peer.firstLine().split(separator: ":").last)
        let plain = ScriptedServer { _ in .http(200) }
        func outcome(_ authority: String = "127.0.0.1:\(port)", _ trust: Trust) async -> String {
            var request = HTTPRequest(.get, Address("https://\(authority)/")!)
            request.trust = trust
            do { return String(try await transport.send(request).status.code) } catch { return error.description }
        }
        let own = Trust(authorityFile: certificate.file)
        #expect(await outcome("127.0.0.1:\(port)", own) == "200")
        #expect(
            await outcome("127.0.0.1:\(port)", Trust(authorityFile: certificate.file, pin: try await certificate.pin()))
                == "200")
        #expect(await outcome("127.0.0.1:\(port)", Trust()) == "transport(.tlsCertificate)")
        #expect(await outcome("localhost:\(port)", own) == "transport(.tlsHostName)")
        #expect(
            await outcome("127.0.0.1:\(port)", Trust(authorityFile: certificate.file, pin: Digest.sha256([])))
                == "transport(.tlsPin)")
        #expect(
            await outcome("127.0.0.1:\(port)", Trust(authorityFile: certificate.key + ".missing"))
                == "transport(.tlsAuthorityFile)")
        #expect(await outcome("127.0.0.1:\(plain.port)", own) == "transport(.tlsHandshake)")
        withExtendedLifetime(peer) {}
    }
}
