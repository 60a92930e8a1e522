extension Command {
    /// They may stand before or after any command.
    static let options: [(parameter: Parameter, summary: String)] = [
        ("--server", "SERVER", "A named server, or a URL with its base path."),
        ("--json", nil, "Print each result as one line of JSON."),
        ("--offline", nil, "Read the stored copy, and queue writes."),
        ("--timeout", "SECONDS", "How long one attempt at a request may take; 30 by default."),
        ("--ca", "FILE", "Trust the certificate authorities in this PEM file."),
        ("--pin", "SHA256", "Accept only the public key with this digest."),
        ("--allow-http", nil, "Allow plain http beyond this machine."),
        ("--yes", nil, "Answer yes to every question."),
        ("--verbose", nil, "Print a line for each request."),
        ("--no-color", nil, "Print no colour."),
        ("--help", nil, "Show help."),
        ("--version", nil, "Show the version."),
    ].map { (Parameter(kind: .flag, name: $0, placeholder: $1), $2) }

    static let serverOptions = ["--server", "--ca", "--pin", "--allow-http"]

    /// To add a command, add an entry here and a view.
    static let topics: [(name: String, commands: [Command])] = [
        ("Account", account), ("Items", items), ("Files", files), ("Offline and live", offline), ("Servers", servers),
        ("Learning", learning), ("Shell", shell),
    ]

    private static let account = [
        Command(
            "login [EMAIL] [--password-stdin]", "Sign in.",
            detail: "Some servers take a username in place of an email.",
            example: "login demo@example.com", mayHoldSecret: true, run: AccountCommands.login),
        Command(
            "logout [--discard-unsent]", "Sign out, and remove the stored copy and pictures.", example: "logout",
            run: AccountCommands.logout),
        Command(
            "register [EMAIL] [name=…] [--password-stdin]", "Open an account.",
            example: "register me@example.com name=Me",
            mayHoldSecret: true, run: AccountCommands.register),
        Command(
            "password [--password-stdin]", "Change your password.",
            detail: "With --password-stdin it reads two lines: the current one and the new one.", example: "password",
            mayHoldSecret: true, run: AccountCommands.password),
        Command("whoami", "Show your profile.", example: "whoami --json", run: UserCommands.whoami),
        Command(
            "profile edit [name=…] [bio=…]", "Change your profile.", example: "profile edit bio='Collects maps.'",
            run: UserCommands.edit),
        Command("user ID", "Show a user's public profile.", example: "user 1", run: UserCommands.show),
    ]

    private static let items = [
        Command(
            "items list [--page N] [--per-page N] [--all] [--category CATEGORY] [--tag TAG] [--sort FIELD]",
            "List items.",
            detail: "FIELD is name, price, created_at or updated_at, with - in front for descending.",
            example: "items list --category books --sort -price", run: ListCommands.list),
        Command("next", "Show the next page of the last list.", example: "next", run: ListCommands.next),
        Command("prev", "Show the page before.", example: "prev", run: ListCommands.previous),
        Command(
            "search [TEXT...] [--page N] [--per-page N] [--all]", "Find text in names, descriptions and tags.",
            detail: "The match is literal, and ignores case. With no text, the results follow your typing.",
            example: "search green tea", run: ListCommands.search),
        Command(
            "items show ITEM", "Show one item.",
            detail: "ITEM is an id or, in the shell, a row of the last table, such as @2.",
            example: "items show @1", run: ItemCommands.show),
        Command(
            "items add name=… price=… [category=…] [description=…] [tags=a,b]", "Add an item.",
            detail: "The categories are electronics, clothing, books, food and other.",
            example: "items add name='Green Tea' price=4.50 category=food tags=drink,organic", run: ItemCommands.add),
        Command(
            "items edit ITEM [name=…] [price=…] [category=…] [description=…] [tags=a,b]", "Change an item.",
            detail: "An empty value clears a field.", example: "items edit @1 price=19.90 description=",
            run: ItemCommands.edit),
        Command(
            "items delete ITEM", "Delete an item.", detail: "It asks on a terminal, and needs --yes elsewhere.",
            example: "items delete @1", run: ItemCommands.delete),
    ]

    private static let files = [
        Command(
            "image upload ITEM FILE [name=…] [description=…]", "Give an item a picture.",
            detail: "PNG, JPEG, GIF or WebP, up to 20 MB.", example: "image upload @1 photo.jpg",
            run: FileCommands.upload),
        Command(
            "image save ITEM FILE", "Save an item's picture.", example: "image save @1 cover.png",
            run: FileCommands.save),
        Command(
            "import [FILE] [--dry-run] [--format csv|tsv|json|jsonl] [--encoding NAME] [--ids match|ignore] [--match name|none]",
            "Add and edit items from a file.",
            detail: "With - or no file it reads standard input. If any row is bad, nothing is written. "
                + "Where a row has an item's name, --match name updates that item, and --match none adds the row.",
            example: "import items.csv --dry-run", run: FileCommands.importItems),
        Command(
            "export [FILE] [--format csv|tsv|json|jsonl]", "Write every item to a file.",
            detail: "With - or no file it writes to standard output. The format follows the file's ending, else csv.",
            example: "export items.csv", run: FileCommands.exportItems),
    ]

    private static let offline = [
        Command("sync", "Send the outbox, then update the stored copy.", example: "sync", run: SyncCommands.sync),
        Command(
            "outbox", "List the writes that the server has not confirmed.", example: "outbox", run: SyncCommands.outbox),
        Command(
            "outbox retry N", "Send an entry again, with its key unchanged.", example: "outbox retry 1",
            run: SyncCommands.retry),
        Command("outbox discard N", "Give an entry up.", example: "outbox discard 1", run: SyncCommands.discard),
        Command(
            "outbox resolve N mine|theirs", "Settle a conflict for one side.",
            detail: "Your fields that did not clash are kept either way.",
            example: "outbox resolve 1 mine", run: SyncCommands.resolve),
        Command("feed [--after CURSOR]", "List the changes, oldest first.", example: "feed", run: SyncCommands.feed),
        Command(
            "watch [on|off]", "Show changes as they happen.",
            detail: "In the shell they appear above the prompt. Elsewhere it prints a line for each until Ctrl-C.",
            example: "watch", run: WatchCommand.run),
    ]

    private static let servers = [
        Command(
            "status", "Show the server, account, stored copy and outbox.", example: "status", run: ServerCommands.status
        ),
        Command(
            "server add NAME URL [--api API] [--ca FILE] [--pin SHA256] [--header NAME...] [--allow-http]",
            "Name a server.",
            detail: "A header's value is asked for, or read from standard input, and is kept as a secret.",
            example: "server add work https://example.com/api/v1", mayHoldSecret: true, run: ServerCommands.add),
        Command(
            "server use SERVER", "Make a server the current one.", example: "server use demo", run: ServerCommands.use),
        Command(
            "server remove SERVER [--discard-unsent]", "Forget a server and what is stored for it.",
            example: "server remove work",
            run: ServerCommands.remove),
        Command("server list", "List the named servers.", example: "server list", run: ServerCommands.list),
        Command("server check", "Try each read that Strata needs.", example: "server check", run: ServerCommands.check),
        Command(
            "serve [--port N] [--faults]", "Run the demo server alone, on loopback.",
            detail: "It prints its URL first. The port is 8080 by default, and 0 takes a free one.",
            example: "serve --port 0 --faults",
            run: ServerCommands.serve),
    ]

    private static let learning = [
        Command("tour", "Watch failures cross the layers, in five minutes.", example: "tour", run: Tour.run),
        Command(
            "fault KIND [VALUE] [--times N] [--retry-after SECONDS] [--seed N]", "Make the demo server misbehave.",
            detail:
                "KIND is one of: \(FaultCommands.kinds.joined(separator: ", ")). VALUE is the code for status and "
                + "gateway, the seconds for slow and the rate for flaky. A fault lasts until it is cleared, but expired and "
                + "revoked happen once, and backup and restore happen at once.",
            example: "fault status 503 --times 5", run: FaultCommands.add),
        Command("fault list", "List the faults that are set.", example: "fault list", run: FaultCommands.list),
        Command("fault clear", "Clear every fault.", example: "fault clear", run: FaultCommands.clear),
        Command("why", "Show the last failure's way through the layers.", example: "why", run: FaultCommands.why),
        Command("retry", "Run the last failed command again.", example: "retry", run: FaultCommands.retry),
    ]

    private static let shell = [
        Command(
            "help [COMMAND...]", "List the commands, or explain one.", example: "help items add",
            run: ShellCommands.help),
        Command("manual", "Print the man page.", example: "manual", run: ShellCommands.manual),
        Command(
            "completions bash|zsh|fish [--for LINE]", "Print the completion script for another shell.",
            detail: "The script calls this command with --for.", example: "completions bash",
            run: ShellCommands.completions),
        Command("exit", "Leave the shell.", example: "exit", run: ShellCommands.exit),
    ]
}
