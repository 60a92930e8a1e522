import Foundation
import Testing

@testable import StrataTestSupport

@Suite(.enabled(if: Project.hasPrograms))
struct TerminalTests {
    @Test func aNewcomerSignsInAndManagesItems() async throws {
        let machine = Machine()
        let screen = try await Screen(machine)
        try await screen.enter("login demo@example.com demo-password")
        try await screen.enter("login demo@example.com")
        try await screen.enter("demo-password", at: "Password:")
        try await screen.enter("it\tli\t--cat\tb\t", at: "demo@demo›")
        try await screen.wait(for: "1–20 of 64 · next for more")
        try await screen.enter("items add")
        try await screen.enter("한글🌻x\u{7F}\u{7F} 차", at: "Name:")
        try await screen.enter("4.5o", at: "Price:")
        try await screen.enter("\u{7F}0", at: "try again.\nPrice: 4.5o")
        try await screen.wait(for: "Added “한글 차”.")
        try await screen.enter("search '한글 차'")
        try await screen.enter("items delete @1")
        try await screen.enter("y", at: "Delete “한글 차”? [y/N]")
        try await screen.wait(for: "Deleted")
        try await screen.enter("exit")

        try await screen.enter("$STRATA", at: "sh$")
        try await screen.wait(forLastLine: "demo@demo›")
        try await screen.type("\u{12}--cat")
        try await screen.wait(forLastLine: "items list --category books\nbck:--cat")
        #expect(try await !machine.home.read(machine.path("history", in: "state")).contains("demo-password"))
        #expect(try await screen.text.ranges(of: "Password:\n").count == 1)
    }

    @Test func aLineThatWasTypedAheadIsACommandAndNoAnswer() async throws {
        let machine = try await Machine.registered()
        _ = try await machine.add("name=Lamp price=1")
        let screen = try await Screen(machine)
        try await screen.wait(forLastLine: "›")
        try await screen.type("items delete Lamp\ry\rwhoami\r")
        try await screen.enter("n", at: "Delete “Lamp”? [y/N]")
        try await screen.wait(for: "There is no command “y”.")
        try await screen.wait(for: "me@x.test")
        #expect(try await machine.names() == ["Lamp"])
    }

    @Test func aPasswordIsNeverEchoed() async throws {
        let screen = try await Screen(Machine())
        for _ in 1...15 {
            try await screen.enter("login a@b")
            try await screen.enter("marker", at: "Password:")
        }
        #expect(try await !screen.text.contains("marker"))
    }

    @Test func pastedLinesWaitForEnterAndControlCClearsOrCancels() async throws {
        let machine = try await Machine.registered()
        let screen = try await Screen(machine)
        try await screen.wait(forLastLine: "›")
        try await screen.tmux("set-buffer", "items add name=Pasted price=1\nwhoami\n")
        try await screen.tmux("paste-buffer", "-p")
        try await screen.wait(forLastLine: "price=1\nwhoami")
        try await screen.press("C-c")
        try await screen.enter("fault stall --times 1")
        try await screen.enter("user 1")
        try await screen.wait(for: "Waiting for the server")
        try await screen.press("C-c")
        try await screen.wait(forLastLine: "Cancelled. Run retry to start it again.\nme@demo›")
        #expect(try await machine.names() == [])
    }

    @Test(arguments: [("", "C-d"), ("", "C-z"), ("", "C-\\"), ("login a@b", "C-c"), ("login a@b", "C-z")])
    func theTerminalIsRestoredOnEveryWayOut(arguments: String, key: String) async throws {
        let machine = Machine()
        let screen = try await Screen(machine, arguments: arguments)
        try await screen.wait(forLastLine: arguments.isEmpty ? "›" : "Password:")
        try await screen.press(key)
        try await screen.enter("echo modes: $(stty -a | grep -owE -e '-?(icanon|echo)')", at: "sh$")
        try await screen.wait(for: "modes: icanon echo")
        guard key == "C-z", arguments.isEmpty else { return }
        try await screen.enter("fg", at: "sh$")
        try await screen.enter("who\t")
        try await screen.wait(for: "You are not signed in.")
        try await screen.enter("exit")
    }

    @Test func anEndedSignInCostsAPasswordAndNotTheCommand() async throws {
        let machine = try await Machine.registered()
        let screen = try await Screen(machine)
        for (command, result) in [("whoami", "joined"), ("items add name=Once price=1", "“Once”.")] {
            try await screen.enter("fault revoked")
            try await screen.enter(command)
            for password in ["mistyped", "marker-password"] {
                try await screen.enter(password, at: "Password for me@x.test:")
            }
            try await screen.wait(for: result)
        }
        #expect(try await machine.names() == ["Once"])
    }

    @Test func shellsThatEnterLinesAtOnceKeepTheWholeHistory() async throws {
        let machine = Machine()
        let history = try await machine.path("history", in: "state")
        try machine.home.write(history, "_HiStOrY_V2_\n" + (1...700).map { "old\($0)\n" }.joined())
        let screen = try await Screen(machine)
        for _ in 1...3 { try await screen.tmux("split-window", Machine.binary) }
        try await screen.tmux("set-option", "-w", "synchronize-panes", "on")
        for number in 1...60 { try await screen.enter("user \(number)") }
        try await screen.wait(forLastLine: "›")
        let lines = try machine.home.read(history).split(separator: "\n")
        #expect(lines.count { $0.hasPrefix("old") } == 700 && lines.count > 730)
    }

    @Test func theUsersEditrcIsRead() async throws {
        let machine = Machine()
        try machine.home.write(".editrc", "bind -s ^O who\n")
        let screen = try await Screen(machine)
        try await screen.enter("\u{F}\t")
        try await screen.wait(for: "You are not signed in.")
    }

    @Test func aDumbTerminalGetsNoEscapeSequences() async throws {
        let machine = try await Machine.registered()
        let screen = try await Screen(machine, arguments: "--version")
        try await screen.tmux("pipe-pane", "cat > \(machine.home.path)/raw")
        try await screen.enter("TERM=dumb $STRATA", at: "sh$")
        try await screen.enter("items add name=Lamp")
        try await screen.enter("2", at: "Price:")
        try await screen.enter("exit")
        try await eventually { (try? machine.home.read("raw"))?.contains(/Added “Lamp”(?s).*sh\$/) == true }

        #expect(try !machine.home.read("raw").contains("\u{1B}"))
    }
}
