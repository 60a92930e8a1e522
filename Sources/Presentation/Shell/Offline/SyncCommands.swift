import Domain

@MainActor
enum SyncCommands {
    static func sync(_ context: Context) async throws(UserMessage) {
        let model = SyncViewModel(try context.app().sync)
        await model.sync()
        if let report = model.state.content, model.state.failure == nil || report != SyncReport(problem: report.problem)
        {
            context.show(report)
        }
        guard var failure = model.state.failure else { return }
        if [3, 7].contains(failure.code.status) {
            failure.advice = "The write waits in the outbox; see outbox to settle it."
        }
        throw failure
    }

    static func outbox(_ context: Context) async throws(UserMessage) {
        try await settle(context) { await $0.list(context.policy) }
    }

    static func retry(_ context: Context) async throws(UserMessage) {
        let number = try context.number("N") ?? 0
        try await settle(context) { await $0.retry(number) }
    }

    static func discard(_ context: Context) async throws(UserMessage) {
        let number = try context.number("N") ?? 0
        try await settle(context) { await $0.discard(number) }
    }

    static func resolve(_ context: Context) async throws(UserMessage) {
        let number = try context.number("N") ?? 0
        try await settle(context) {
            await $0.resolve(number, for: context["mine|theirs"] == "mine" ? .mine : .theirs, context.policy)
        }
    }

    static func feed(_ context: Context) async throws(UserMessage) {
        try await feed(at: Pager(startingAt: .cursor(context["--after"])), context)
    }

    private static func feed(at pager: Pager<Change>, _ context: Context) async throws(UserMessage) {
        func turn(to pager: Pager<Change>) -> ShellMemory.Turn {
            { context async throws(UserMessage) in try await feed(at: pager, context) }
        }
        let model = FeedViewModel(try context.app().sync)
        await model.show(at: pager, limit: 20)
        let page = try model.result()
        context.show(FeedView(page: page, mode: context.shell.mode))
        context.memory.paging = (pager.next(after: page).map(turn), pager.previous.map(turn))
    }

    private static func settle(_ context: Context, _ action: (OutboxViewModel) async -> Void) async throws(UserMessage)
    {
        let model = OutboxViewModel(try context.app().outbox)
        await action(model)
        // What was shown as pending may have been undone, so it is no base for an edit any more.
        if context.invocation.command?.name != "outbox" {
            context.memory.shown = context.memory.shown.filter { !$1.isPending }
        }
        if case .written(let result) = model.state.content, let item = result.item {
            context.memory.shown[item.id] = item
        }
        if var failure = model.state.failure, case .conflict(.overtaken) = failure.error {
            failure.advice = "The write waits in the outbox; settle it with outbox resolve."
            throw failure
        }
        context.show(try model.result())
    }
}
