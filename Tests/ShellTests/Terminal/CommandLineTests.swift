import Testing

@testable import StrataDomain
@testable import StrataFakes
@testable import StrataTerminal
@testable import StrataTestSupport

@MainActor
struct CommandLineTests {
    let shell = TestShell().make()

    private func parse(_ line: String) throws -> Invocation {
        try Invocation(try Words.commands(in: line)[0], in: shell.table)
    }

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
                random.pick(shell.table.commands).words
                + (0..<random.number(0...4)).map { _ in random.pick(pieces + [random.text()]) }
            _ = Completer(context: Context(in: shell)).complete(words.joined(separator: " "))
            guard let first = try? Invocation(words, in: shell.table) else { continue }
            accepted += 1
            #expect(try Invocation(first.words, in: shell.table).words == first.words, "\(words)")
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
                [invocation.command?.name, invocation[.timeout], invocation[.option("--sort")]] == [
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
        ("completions csh", "one of: bash, zsh, fish"), ("search 'open", "not closed"),
    ])
    func wrongUsageSaysWhatIsWrong(line: String, text: String) {
        let message = #expect(throws: Failure.self) { try parse(line) }
        #expect(message?.text.contains(text) == true && message?.code.status == 2, "\(message)")
    }

    @Test func eachExampleIsAValidUseOfItsCommand() throws {
        for command in shell.table.commands { #expect(try parse(command.example).command?.name == command.name) }
    }

    @Test(arguments: [
        ("login me@x.test marker", "login"), ("login marker", "login"), ("--json register marker", "register"),
        ("marker", nil),
        ("whoami --server https://me:marker@x.test", "whoami"),
        ("user 42", "user 42"),
    ])
    func aFailedLineIsKeptWithoutWhatMayBeASecret(line: String, kept: String?) throws {
        #expect(try shell.table.redacted(Words.commands(in: line)[0], afterSuccess: false)?.quoted == kept)
    }

    @Test(arguments: [
        "whoami --server me:marker@x.test/api", "whoami --server=https://x.test?key=marker", "login marker --help",
        "help login a@b marker",
    ])
    func aLineThatSucceedsWithoutUsingASecretDoesNotKeepIt(line: String) throws {
        #expect(
            try shell.table.redacted(Words.commands(in: line)[0], afterSuccess: true)?.quoted.contains("marker")
                == false)
    }

    @Test func anOddSpaceAndAShortOptionAreNamed() async {
        #expect(
            await TestShell().run("items\u{A0}list").screen.hasPrefix(
                "The line has a no-break space or another unusual space (U+00A0)."))
        #expect(await TestShell().run("items delete -y").screen.hasPrefix("There is no option -y."))
    }
}
