import Foundation
import Testing

@testable import StrataTestSupport

/// `Examples/issues` against a real Gitea. scripts/test builds the example if it finds Gitea's binary.
@Suite(.enabled(if: GiteaSite.binary != nil))
struct GiteaTests {
    private func writeEverything(on site: GiteaSite) async throws {
        let file = try site.home.write("a+b.txt", "contents")
        for line in [
            "milestone Spring", "label bug #FF00AA", "add Roof milestone=Spring labels=bug", "comment Roof Hello",
            "attach Roof \(file)",
        ] {
            try await site.run(line)
        }
    }

    private func expectEverythingOnce(on site: GiteaSite) async throws {
        #expect(try await site.values("title", at: "milestones") == ["Spring"])
        #expect(try await site.values("color", at: "labels") == ["ff00aa"])
        #expect(try await site.values("title", at: "issues?milestones=Spring&labels=bug") == ["Roof"])
        #expect(try await site.values("title", at: "issues") == ["Roof"])
        #expect(try await site.values("body", at: "issues/comments") == ["Hello"])
        #expect(try await site.values("name", at: "issues/1/assets") == ["a+b.txt"])
        #expect(
            try await site.run("show 1")
                == "#1 Roof\nmilestone: Spring\nlabel: bug\ncomment: Hello\nattachment: a+b.txt\n")
    }

    @Test func writesThatWereMadeOfflineArrive() async throws {
        let site = try await GiteaSite()
        site.gateway.apply { _, _ in .close }
        try await writeEverything(on: site)
        #expect(try await site.start(["sync"]).end().status == 1)
        site.gateway.clear()
        #expect(try await site.start(["sync"], token: "wrong").end().errors == "You are not signed in.\n")
        #expect(try await site.run("problems") == "")
        #expect(try await site.run("sync").hasPrefix("Sent 5,"))
        try await expectEverythingOnce(on: site)
        #expect(try await site.run("check").matches(of: /: ok/).count == 5)
    }

    /// Each of the five creates fails once, before or after Gitea has saved it.
    @Test(arguments: ["drop the reply", "kill before", "kill after"])
    func anInterruptedCreateIsReportedAndNeverDoubled(failure: String) async throws {
        let site = try await GiteaSite()
        try await writeEverything(on: site)
        for _ in 1...5 {
            let (latch, reply) = (Latch(), Shared<Data?>(nil))
            site.gateway.apply { request, forward in
                guard request.head.hasPrefix("POST") else { return nil }
                if failure != "kill before" { reply.update { $0 = forward().body } }
                latch.hold()
                return .close
            }
            let sync = try site.start(["sync"])
            try await latch.waitUntilHeld()
            if failure != "drop the reply" { sync.send(SIGKILL) }
            // Any later POST of this sync is refused, so that exactly one create is in doubt.
            site.gateway.apply { request, forward in
                request.head.hasPrefix("POST") && !site.isRepeat(request) ? .http(429, "") : nil
            }
            latch.release()
            #expect(try await sync.end().status != 0)
            site.gateway.clear()
            let problem = try #require(
                try await site.run("problems").wholeMatch(of: /Problem (\d+), unknownCreate in (\w+): .*\n/))
            let id = (try reply.value.map { try JSONSerialization.jsonObject(with: $0) } as? [String: Any])?["id"]
            let prefix = problem.2 == "attachments" ? "1/assets/" : ""
            try await site.run("resolve \(problem.1) " + (id.map { "\(prefix)\($0)" } ?? "resend"))
            if id == nil { try await site.sendOneCreate() }
        }
        #expect(try await site.run("sync").hasPrefix("Sent 0,"))
        try await expectEverythingOnce(on: site)
    }

    @Test func anotherUsersEditIsMergedOrBecomesAConflict() async throws {
        let site = try await GiteaSite()
        for line in ["label a 111111", "label b 222222", "add Roof", "sync", "edit 1 title=Mine labels=a"] {
            try await site.run(line)
        }
        try await site.curl("PATCH", "issues/1", #"{"body":"Theirs"}"#)
        try await site.curl("PUT", "issues/1/labels", #"{"labels":[2]}"#)
        // The title is saved, and then the request for the labels fails.
        site.gateway.apply { request, _ in request.head.hasPrefix("PUT") ? .http(502, "") : nil }
        #expect(try await site.start(["sync"]).end().status == 1)
        site.gateway.clear()
        try await site.run("sync")
        #expect(try await site.run("show 1") == "#1 Mine\nTheirs\nlabel: a\nlabel: b\n")
        #expect(try await site.values("name", at: "issues/1/labels") == ["a", "b"])

        try await site.run("edit 1 title=Again")
        try await site.curl("PATCH", "issues/1", #"{"title":"Other"}"#)
        let conflict = try #require(try await site.run("sync").firstMatch(of: /Problem (\d+), conflict in issues/))
        try await site.run("resolve \(conflict.1) mine")
        try await site.run("sync")
        #expect(try await site.values("title", at: "issues") == ["Again"])

        try await site.curl("DELETE", "issues/1")
        try await site.run("sync --deletes")
        #expect(try await site.run("list") == "")
    }
}

extension GiteaSite {
    /// Whether the client has sent this POST before. The gateway lets such a repeat through, so a double would show.
    fileprivate func isRepeat(_ request: ScriptedServer.Request) -> Bool {
        gateway.requests.count { $0.head.hasPrefix("POST") && $0.path == request.path } > 1
    }

    fileprivate func sendOneCreate() async throws {
        let posts = Shared(0)
        gateway.apply { request, _ in
            request.head.hasPrefix("POST") && posts.update({ exchange(&$0, with: $0 + 1) }) > 0 ? .http(429, "") : nil
        }
        _ = try await start(["sync"]).end()
        gateway.clear()
    }
}
