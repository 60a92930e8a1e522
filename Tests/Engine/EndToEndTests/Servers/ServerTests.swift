import Foundation
import Testing

@testable import StrataTestSupport

/// Named servers, secrets and proxies.
struct ServerTests {
    @Test func eachServerHasItsOwnSignInAndAChangedURLGetsNothing() async throws {
        let (server, stranger) = (try await Served(), ScriptedServer { _ in .http(200, "{}") })
        let machine = try await Machine.registered()
        try await machine.succeed("server add work \(server.url) --header X-Key", input: "marker\n")
        try await machine.succeed("server use work")
        #expect(try await machine.run("whoami").status == 4)
        try await machine.succeed("login demo@example.com --password-stdin", input: "demo-password")
        #expect(try await machine.succeed("server check").ranges(of: "ok ").count == 12)
        _ = try await machine.add("name=Unsent price=1 --offline")
        #expect(try await machine.json("whoami --server demo")["name"] as? String == "Me")
        #expect(try await machine.run("--json server remove work").failure == "7 conflict")

        let configuration = try machine.home.read("config/servers.json")
        #expect(!configuration.contains("marker"))
        try machine.home.write("config/servers.json", configuration.replacing(server.url, with: stranger.url))
        #expect(try await machine.run("sync").status == 4)
        try await machine.succeed("status")
        #expect(stranger.requests.map { [$0.path, $0["Authorization"], $0["X-Key"]] } == [["/health", nil, nil]])
    }

    @Test func aSecretHeaderIsSentAndCheckNamesTheFieldThatDoesNotFit() async throws {
        let user =
            #"{"id":1,"full_name":"Me","is_pro":false,"reg_date":"2026-01-01T00:00:00Z","access_token":"a","refresh_token":"r","data":[{"id":"1"}],"meta":{"total_pages":1,"total_count":1}}"#
        let (server, machine) = (ScriptedServer { _ in .http(200, user) }, Machine())
        try await machine.succeed("server add odd \(server.url) --header X-Key", input: "marker\n")
        try await machine.succeed("--server odd login a@b --password-stdin", input: "x")
        let result = try await machine.run("--server odd server check")
        #expect(
            result.status == 9
                && result.output.contains("fails GET /items: The server's reply has no usable data[0].name."))
        #expect(Set(server.requests.map { $0["X-Key"] }) == ["marker"])
    }

    @Test func aProxyIsUsedForOtherHostsAndNeverForLoopback() async throws {
        let (proxy, server) = (ScriptedServer { _ in .http(200, "{}") }, ScriptedServer { _ in .http(200, "{}") })
        let machine = Machine()
        machine["http_proxy"] = proxy.url
        try await machine.succeed("status --server \(server.url)")
        #expect(
            try await machine.run("--json login a@b --password-stdin --server http://shop.invalid", input: "x").failure
                == "8 insecure_connection")
        try await machine.succeed("status --server http://shop.invalid --allow-http")
        #expect(proxy.requests.map(\.path) == ["http://shop.invalid/health"])
        #expect(server.requests.count == 1)
    }

    @Test func aHostBeyondASCIIAndAnEscapedBasePathArriveAsTheyAre() async throws {
        let server = ScriptedServer { _ in .http(200, "{}") }
        try await Machine().succeed("status --server http://bücher.localhost:\(server.port)/my%20shop/é --allow-http")
        #expect(
            server.requests.map { [$0["Host"], $0.path] } == [
                ["xn--bcher-kva.localhost:\(server.port)", "/my%20shop/%C3%A9/health"]
            ])
    }

    /// The lookup is a stand-in that never returns, so no name leaves this machine.
    @Test(.enabled(if: TestPlatform.isLinux))
    func aTimeoutDoesNotWaitForANameLookup() async throws {
        let machine = Machine()
        try machine.home.write("slow.c", "int pause(void); int getaddrinfo() { for (;;) pause(); }")
        try #require(try await machine.shell("cd $STRATA_HOME; cc -shared -fPIC -o slow.so slow.c").status == 0)
        machine["LD_PRELOAD"] = machine.home.path + "/slow.so"
        let result = try await machine.run(
            "--json --server https://shop.invalid --timeout 0.1 login a@b --password-stdin", input: "x")
        #expect(result.failure == "8 timed_out")
    }

    /// A real gnome-keyring, on a bus of its own that can start no other service.
    @Test(.enabled(if: Project.hasPeers && TestPlatform.isLinux))
    func tokensGoToTheKeyringAndALockedOneHangsNothing() async throws {
        let machine = Machine()
        let address = "unix:path=\(machine.home.path)/bus"
        let rules = "<allow own='*'/><allow send_destination='*'/><allow receive_sender='*'/>"
        let configuration = try machine.home.write(
            "bus.conf", "<busconfig><listen>\(address)</listen><policy context='default'>\(rules)</policy></busconfig>")
        let bus = try Child(["dbus-daemon", "--config-file", configuration, "--print-address"])
        _ = try await bus.firstLine()
        (machine["HOME"], machine["DBUS_SESSION_BUS_ADDRESS"]) = (machine.home.path, address)
        let keyring = try Child(
            ["gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"],
            environment: [
                "HOME": machine.home.path, "XDG_RUNTIME_DIR": machine.home.path, "DBUS_SESSION_BUS_ADDRESS": address,
            ], input: "keyring-password")
        let service = "dbus-send --session --print-reply --dest=org.freedesktop.secrets /org/freedesktop/secrets"
        try await eventually("the keyring") {
            try await machine.shell(service + " org.freedesktop.Secret.Service.ReadAlias string:default").output
                .contains("login")
        }

        try await machine.succeed("login demo@example.com --password-stdin", input: "demo-password")
        #expect(
            try await machine.json("status")["tokens"] as? String == "file", "STRATA_HOME keeps everything inside it")
        machine["STRATA_HOME"] = nil
        try await machine.succeed("login demo@example.com --password-stdin", input: "demo-password")
        try await machine.succeed("fault expired")
        try await machine.succeed("whoami")
        #expect(try await machine.json("status")["tokens"] as? String == "keyring")
        #expect(try machine.home.read(".local/share/strata/servers/demo/tokens") == "keyring\n")

        // The keyring would cut a token this long, so it goes to the file, and the keyring's older one goes.
        let setup = try await Setup()
        let login = "--server \(setup.gateway.url) login me@x.test --password-stdin"
        let count = "secret-tool search --all application strata 2>&1 | grep -c ^label"
        try await machine.succeed(login, input: "marker-password")
        #expect(try await machine.shell(count).output == "2\n")
        let long = #""refresh_token":""# + String(repeating: "x", count: 7_000)
        setup.gateway.apply { _, forward in forward().replacing(#""refresh_token":""#, with: long) }
        try await machine.succeed(login, input: "marker-password")
        try await machine.succeed("--server \(setup.gateway.url) whoami")
        #expect(try await machine.shell(count).output == "1\n")

        _ = try await machine.shell(
            service + " org.freedesktop.Secret.Service.Lock array:objpath:/org/freedesktop/secrets/collection/login")
        #expect(try await machine.run("whoami").errors.contains("The keyring is locked"))
        try await machine.succeed("whoami --offline")
        keyring.send(SIGSTOP)
        #expect(try await machine.run("whoami").errors.contains("The keyring is locked"))
        withExtendedLifetime(bus) {}
    }

    @Test func aDeadProxyIsNamedWithoutItsPassword() async throws {
        let machine = Machine()
        let proxy = "127.0.0.1:\(ScriptedServer.freePort())"
        machine["http_proxy"] = "http://me:se/cret@" + proxy
        #expect(try await !machine.run("status --server http://shop.invalid --allow-http").output.contains("cret"))
        machine["http_proxy"] = "http://me:secret@" + proxy
        let result = try await machine.run(
            "login a@b --password-stdin --server http://shop.invalid --allow-http", input: "x")

        #expect(result.status == 8)
        #expect(result.errors.contains("The proxy (\(proxy), from http_proxy) cannot be reached."))
    }

    @Test func writesForAURLThatWasChangedAreNamed() async throws {
        let server = try await Served()
        let machine = Machine()
        try await machine.succeed("--yes", input: "server add work \(server.url)\nserver use work")
        try await machine.succeed("register me@x.test name=Me --password-stdin", input: "marker-password")
        try await machine.succeed("items add name=Lamp price=1 --offline")
        let gateway = Gateway(to: server.url)
        try machine.home.write(
            "config/servers.json", machine.home.read("config/servers.json").replacing(server.url, with: gateway.url))

        for command in ["status", "sync"] {
            #expect(try await machine.run(command).errors.contains("1 unsent write for \(server.url)"))
        }
        try await machine.succeed("server add old \(server.url)")
        #expect(try await machine.json("sync --server old")["sent"] as? Int == 1)
        #expect(try await machine.run("status").errors == "")
    }
}
