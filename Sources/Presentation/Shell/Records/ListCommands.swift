import Domain

@MainActor
enum ListCommands {
    static func list(_ context: Context) async throws(UserMessage) { try await list(matching: nil, context) }

    static func search(_ context: Context) async throws(UserMessage) {
        if context.has("TEXT") {
            return try await list(matching: context.invocation.all("TEXT").joined(separator: " "), context)
        }
        guard context.canAsk else { throw context.invocation.misuse("TEXT is missing.") }
        try await LiveSearch(context).run()
    }

    static func next(_ context: Context) async throws(UserMessage) {
        try await turn(context, to: \.next, else: "That was the last page.")
    }

    static func previous(_ context: Context) async throws(UserMessage) {
        try await turn(context, to: \.previous, else: "That was the first page.")
    }

    private static func turn(
        _ context: Context, to way: ((next: ShellMemory.Turn?, previous: ShellMemory.Turn?)) -> ShellMemory.Turn?,
        else end: String
    ) async throws(UserMessage) {
        _ = try context.app()
        guard let paging = context.memory.paging else {
            throw UserMessage(
                "This shell has shown no list yet.", "Run items list first or, outside the shell, give it --page N.")
        }
        guard let turn = way(paging) else { return context.terminal.notice(end) }
        try await turn(context)
    }

    private static func list(matching text: String?, _ context: Context) async throws(UserMessage) {
        if context.has("--all"), context.has("--page") { throw context.invocation.misuse("--all has no pages.") }
        let input = ListInput(
            text: text, category: context["--category"], tag: context["--tag"], sort: context["--sort"],
            page: context["--page"],
            pageSize: context["--per-page"], wantsAll: context.has("--all"))
        try await show(context) { await $0.show(input) }
    }

    private static func show(_ context: Context, load: @escaping @MainActor (ItemListViewModel) async -> Void)
        async throws(UserMessage)
    {
        func turn(to place: Listing.Place) -> ShellMemory.Turn {
            { context async throws(UserMessage) in try await show(context) { await $0.show(place) } }
        }
        let model = ItemListViewModel(try context.app().browse, context.policy)
        try await context.read(
            model
        ) {
            await load(model)
        } display: { snapshot in
            context.show(
                ListView(
                    listing: snapshot.value, isStale: snapshot.isStale, mode: context.shell.mode,
                    marks: context.opened?.marks))
            context.memory.noteTable(of: snapshot.value.page.elements)
            context.memory.paging = (snapshot.value.next.map(turn), snapshot.value.previous.map(turn))
        }
    }
}
