import Foundation
import Testing

@testable import StrataTestSupport

struct OneShotTests {
    @Test func theMainJobWorksAgainstASecondProcess() async throws {
        let server = try await Served()
        let machine = Machine(server: server.url)
        #expect(try await machine.run("--json whoami").failure == "4 unauthorized")
        #expect(
            try await machine.run("--json login demo@example.com --password-stdin", input: "wrong\n").failure
                == "4 invalid_credentials")
        try await machine.succeed("login demo@example.com --password-stdin", input: "demo-password\r\n")
        #expect(try await machine.json("profile edit bio=Hello")["bio"] as? String == "Hello")

        let id = try await machine.add("name='a+b&c' price=0.07 tags=x,y")
        try await machine.succeed("items edit \(id) price=19.9")
        #expect(try await machine.names("search 'A+B&'") == ["a+b&c"])
        #expect(try await machine.json("items show \(id)")["price"] as? String == "19.90")
        #expect(try await machine.run("--json items delete \(id)").failure == "2 usage")
        try await machine.succeed("items delete \(id) --yes")
        for gone in [id, "../users/me"] {
            #expect(try await machine.run("--json items show \(gone)").failure == "6 not_found")
        }
        #expect(try await machine.run("--json items show @1").failure == "2 usage")
        withExtendedLifetime(server) {}
    }

    @Test func aPipeRunsALineAtATimeAndStopsAtTheFirstFailure() async throws {
        let machine = Machine()
        let script =
            "login demo@example.com --password-stdin\ndemo-password\n# note\nitems list --per-page 2\nnext\nitems show @1\nuser 42\nwhoami\n"
        let result = try await machine.run("--json", input: script)
        #expect(result.failure == "6 not_found")
        #expect(try result.output.asJSON()["name"] as? String == "Merino Scarf")
        #expect(result.output.split(separator: "\n").count == 4)
    }

    @Test(arguments: ["search lamp > out.txt", "search lamp | wc", "search lamp>out", "export 2>log", "sync && whoami"])
    func theShellSaysThatItHasNoRedirection(line: String) async throws {
        let result = try await Machine.registered().run("", input: line)
        #expect(result.status == 2 && result.errors.contains("no redirection"))
    }

    @Test func aChangedPasswordIsTheOnlyOneThatWorks() async throws {
        let machine = try await Machine.registered()
        #expect(
            try await machine.run("--json password --password-stdin", input: "wrong\nnew-password\n").failure
                == "3 invalid_input")
        try await machine.succeed("password --password-stdin", input: "marker-password\nnew-password\n")
        try await machine.succeed("logout")
        #expect(try await machine.run("login me@x.test --password-stdin", input: "marker-password").status == 4)
        try await machine.succeed("login me@x.test --password-stdin", input: "new-password")
    }

    @Test func filesArePrivateAndHoldNoSecretButTheTokens() async throws {
        let machine = try await Machine.registered()
        let tokenFile = try await machine.path("servers/demo/tokens", in: "data")
        var secrets = ["marker-password"]
        var shown = ""
        for line in [
            "fault expired", "whoami", "login me@x.test marker-password", "login marker-password --password-stdin",
            "why", "fault status 500 --times 1", "login me@x.test --password-stdin", "why",
        ] {
            secrets += try ["access", "refresh"].map {
                try #require(try machine.home.read(tokenFile).asJSON()[$0] as? String)
            }
            let result = try await machine.run("--verbose " + line, input: "marker-password\n")
            shown += result.output + result.errors
        }
        #expect(shown.contains("auth/refresh → 200") && secrets.filter(shown.contains) == [])
        for entry in machine.home.entries {
            var status = stat()
            stat(machine.home.path + "/" + entry, &status)
            #expect(status.st_mode & 0o777 == (status.st_mode & S_IFMT == S_IFDIR ? 0o700 : 0o600), "\(entry)")
            guard entry != tokenFile, let text = try? machine.home.read(entry) else { continue }
            #expect(secrets.filter(text.contains) == [], "\(entry)")
        }
    }

    @Test func theTourEndsAsItSaysAndLeavesNothingBehind() async throws {
        let machine = Machine()
        #expect(try await machine.succeed("tour").contains("That is the tour."))
        #expect(machine.home.entries.filter { $0 != "state/plain" } == ["state"])
    }

    /// A Mac has bash 3.2, which has no `mapfile` or `compopt`, and no `&` in a substitution.
    @Test(arguments: [
        ("items li", "list"), ("items add category=bo", "books"), ("--ca $STRATA_HOME/a", #"a\ b.pem"#),
        ("items zz", "0"),
    ])
    func theCompletionsNeedNothingThatAnOldBashLacks(typed: String, ending: String) async throws {
        let machine = Machine()
        try machine.home.write("a b.pem", "")
        let script = """
            enable -n mapfile readarray compopt; shopt -u patsub_replacement; BASH_COMPAT=32
            strata() { "\(Machine.binary)" "$@"; }
            name=$(strata --version | cut -d ' ' -f 1)
            eval "$(strata completions bash)"
            COMP_LINE="$name \(typed)" COMP_POINT=999
            "_$name"
            echo "${COMPREPLY[0]-${#COMPREPLY[@]}}"
            """
        #expect(try await machine.shell("bash \(machine.home.write("script", script))").output.hasSuffix(ending + "\n"))
    }
}
