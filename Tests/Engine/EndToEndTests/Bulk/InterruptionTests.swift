import Foundation
import Testing

@testable import StrataTestSupport

/// Ctrl-C means stop.
@Suite(.enabled(if: Project.hasPeers))
struct InterruptionTests {
    @Test func aJobSaysHowFarItGotAndStaysHeldUntilItIsUndone() async throws {
        let setup = try await Setup()
        try await setup.machine.importing("name,price\n" + (1...2_100).map { "N\($0),1\n" }.joined())
        let latch = Latch()
        let batches = Shared(0)
        setup.gateway.apply { request, forward in
            guard request.path.hasSuffix("/batch") else { return nil }
            let reply = forward()
            batches.update { $0 += 1 }
            if batches.value == 2 { latch.hold() }
            return reply.answer
        }
        let screen = try await Screen(setup.machine, columns: 200)
        try await screen.enter("items edit --where price>0 price+=1 --yes")
        try await latch.waitUntilHeld()
        try await screen.press("C-c")
        try await screen.wait(for: "1,000 of its 2,100 writes are saved.")
        latch.release()

        // A new shell syncs behind its prompt as it starts.
        try await screen.enter("exit")
        let requests = setup.gateway.requests.count
        try await screen.enter("$STRATA", at: "sh$")
        try await eventually {
            setup.gateway.requests.dropFirst(requests).contains { $0.path.contains("/feed/orders") }
        }
        #expect(batches.value == 2)

        try await screen.enter("undo --yes")
        try await screen.wait(for: "Took back 2,100 writes.")
        #expect(
            Set(try await setup.other().succeed("export --columns price").split(separator: "\n").dropFirst()) == [
                #""1.00""#
            ])
    }
}
