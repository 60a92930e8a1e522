import Testing

@testable import Domain
@testable import DomainFakes
@testable import Presentation
@testable import TestSupport

struct CommandLineTests {
    private func parse(_ line: String) throws -> Invocation { try Invocation(try Words.commands(in: line)[0]) }

    @Test(arguments: [
        (#"a 'b c' "d\"e\n" f\ g ''"#, [["a", "b c", #"d"e\n"#, "f g", ""]]), ("a#b # note", [["a#b"]]),
        ("a\r\n\nb 'c\nd'", [["a"], ["b", "c\nd"]]),
        ("$HOME `x` *", [["$HOME", "`x`", "*"]]),
    ])
    func wordsAreSplitAsInAPOSIXShell(line: String, commands: [[String]]) throws {
        #expect(try Words.commands(in: line) == commands)
    }

    @Test func anyWordsSurviveQuoting() throws {
        var random = SeededRandom(seed: 1)
        for _ in 0..<2_000 {
            let words = (0...random.number(0...3)).map { _ in random.text() }
            #expect(
                try Words.commands(in: words.quoted).map { $0.map { Array($0.utf8) } } == [words.map { Array($0.utf8) }]
            )
        }
    }

    @Test func anyLineIsEitherRefusedOrMeansTheSameWhenWrittenOutAgain() throws {
        var (random, accepted) = (SeededRandom(seed: 2), 0)
        let pieces = [
            "--json", "--server", "--page", "--", "-", "-x", "name=a", "price=", "@1", "=", "", "list", "--all=1",
            "--sort", "on",
        ]
        for _ in 0..<3_000 {
            let words =
                random.pick(Command.all).usage.name
                + (0..<random.number(0...4)).map { _ in random.pick(pieces + [random.text()]) }
            _ = Completer().complete(words.joined(separator: " "))
            guard let first = try? Invocation(words) else { continue }
            accepted += 1
            #expect(try Invocation(first.words).words == first.words, "\(words)")
        }
        #expect(accepted > 300)
    }

    @Test func optionsStandBeforeOrAfterTheCommand() throws {
        for line in [
            "--timeout 2 items list --sort -price", "items --timeout=2 list --sort=-price",
            "items list --sort -price --timeout 2",
        ] {
            let invocation = try parse(line)
            #expect(
                [invocation.command?.name, invocation["--timeout"], invocation["--sort"]] == [
                    "items list", "2", "-price",
                ])
        }
    }

    @Test(arguments: [
        ("itmes list", "Did you mean items?"), ("list", "Did you mean items list?"),
        ("items lst", "Did you mean items list?"),
        ("items list --catgory x", "Did you mean --category?"), ("items add nmae=x", "Did you mean name?"),
        ("items show", "ITEM is missing."),
        ("items add name=Green Tea", "Put quotes"), ("items list --tag a --tag b", "given twice"),
        ("user 1 --timeout", "needs a value"),
        ("watch maybe", "one of: on, off"), ("search 'open", "not closed"),
    ])
    func wrongUsageSaysWhatIsWrong(line: String, text: String) {
        let message = #expect(throws: UserMessage.self) { try parse(line) }
        #expect(message?.text.contains(text) == true && message?.code.status == 2, "\(message)")
    }

    @Test(arguments: Command.all.map(\.name))
    func eachExampleIsAValidUseOfItsCommand(name: String) throws {
        #expect(try parse(try Command.named(name.split(separator: " ").map(String.init)).example).command?.name == name)
    }

    @Test(arguments: [
        ("who", "ami "), ("items e", "dit "), ("--json items list --cat", "egory "),
        ("items list --category b", "ooks "), ("items show a", "b\\ c "),
        ("items show 'a", "b c' "), ("items add name=x cat", "egory="), ("items edit x category=f", "ood "),
        ("fault drop", "-"), ("help outbox res", "olve "),
    ])
    func tabCompletesFromTheTable(line: String, insertion: String) {
        #expect(Completer(items: [ItemID("ab c"): .sample()]).complete(line).insertion == insertion)
    }

    @Test(arguments: [
        ("login me@x.test marker", "login"), ("login marker", "login"), ("--json register marker", "register"),
        ("marker", nil),
        ("whoami --server https://me:marker@x.test", "whoami"),
        ("server add a https://x.test --header 'Key: marker'", "server add"), ("user 42", "user 42"),
    ])
    func aFailedLineIsKeptWithoutWhatMayBeASecret(line: String, kept: String?) throws {
        #expect(try Words.commands(in: line)[0].fitToKeep(afterSuccess: false)?.quoted == kept)
    }

    @Test(arguments: [
        "server list --server me:marker@x.test/api", "status --server=https://x.test?key=marker", "login marker --help",
        "help login a@b marker",
    ])
    func aLineThatSucceedsWithoutUsingASecretDoesNotKeepIt(line: String) throws {
        #expect(try Words.commands(in: line)[0].fitToKeep(afterSuccess: true)?.quoted.contains("marker") == false)
    }
}
