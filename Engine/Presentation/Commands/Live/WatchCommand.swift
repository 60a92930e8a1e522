package import EngineDomain
import EnginePresentation
import StrataDomain
import StrataPresentation
package import StrataTerminal

package struct WatchCommand: CommandGroup {
    private let state = Parameter.word("on|off", required: false)
    private let watch: Provider<any WatchUseCase>

    package init(watch: @escaping Provider<any WatchUseCase>) { self.watch = watch }

    package let topic = "Live"

    package var commands: [Command] {
        [
            Command(
                "watch", [state], "Show changes as they happen.",
                detail: "In the shell they appear above the prompt. Elsewhere it prints a line for each until Ctrl-C.",
                run: run)
        ]
    }

    private func run(_ context: Context) async throws {
        let wasWatching = await context.shell.background.stop(of: Self.self)
        guard context[state] != "off" else { return wasWatching ? () : context.console.hint("Not watching.") }
        let watcher = Watcher(useCase: try context.useCase(watch), context: context)
        guard context.shell.mode == .interactive else {
            await watcher.run()
            return try watcher.model.result()
        }
        // In the interactive shell, the watch continues in the background. Wait here only until it has connected or
        // failed.
        context.shell.background.start(for: Self.self, watcher.run)
        for await _ in watcher.start.stream {}
        guard !watcher.isLive else { return }
        await context.shell.background.stop(of: Self.self)
        try watcher.model.result()
    }
}

/// Prints a watch's events.
@MainActor
private final class Watcher {
    let model = ViewModel<Void>()
    /// This stream finishes when the watch has connected, or has failed to connect.
    let start = AsyncStream.makeStream(of: Void.self)
    private(set) var isLive = false
    private let useCase: any WatchUseCase
    private let context: Context
    private var bursts: [CollectionName: Burst] = [:]
    private var summingUp: Task<Void, Never>?
    private var lastSummary = ContinuousClock.now
    private var isInShell: Bool { context.shell.mode == .interactive }

    init(useCase: any WatchUseCase, context: Context) {
        self.useCase = useCase
        self.context = context
    }

    func run() async {
        await RequestOptions.$current.withValue(
            RequestOptions(timeout: RequestOptions.current.timeout, isBackground: true)
        ) {
            await model.load { () async throws(AppError) in try await useCase.watch { await self.show($0) } }
        }
        if !bursts.isEmpty { sumUp() }
        start.continuation.finish()
        guard isLive, isInShell, !context.shell.isLeaving else { return }
        if let message = model.state.failure {
            context.console.notice("Watching has stopped. \(message.text) \(message.advice)")
        } else {
            context.console.hint("Watching has stopped.")
        }
    }

    private func show(_ event: WatchEvent) {
        switch event {
        case .live:
            context.console.hint(
                isLive ? "Watching again." : "Watching for changes; \(isInShell ? "watch off" : "Ctrl-C") stops.")
            isLive = true
            start.continuation.finish()
        case .unreadable(let row): context.console.notice([row].sentence)
        case .interrupted(let error):
            context.console.notice(UserMessage(error).text + " Watching resumes when it is back.")
        case .changes(let changes, let collection): show(changes, in: collection)
        }
        if isInShell { context.shell.updatePrompt() }
    }

    /// On a terminal, a burst of changes is printed as one summary after it pauses. Its records are then not marked as
    /// shown to the user.
    private func show(_ changes: [WatchedChange], in collection: CollectionName) {
        let isBurst = changes.count > Burst.largestShown || bursts[collection] != nil
        guard isBurst, context.console.width != nil, !context.has(.json) else {
            for watched in changes {
                context.show(
                    ChangeView(
                        change: watched.change, collection: collection, formerTitle: watched.formerTitle,
                        fields: watched.fields))
                if let record = watched.change.record { try? context.shown().note(record.summaryFields, of: record) }
            }
            return
        }
        for watched in changes { bursts[collection, default: Burst()].add(watched) }
        // If a burst never pauses, print a summary about every ten seconds.
        guard summingUp == nil || .now - lastSummary < .seconds(10) else { return sumUp() }
        if summingUp == nil { lastSummary = .now }
        summingUp?.cancel()
        summingUp = Task { if (try? await Task.sleep(for: .seconds(1))) != nil { sumUp() } }
    }

    private func sumUp() {
        summingUp.take()?.cancel()
        context.console.output(bursts.sorted { $0.key.plural < $1.key.plural }.map { $1.line(about: $0) })
        bursts = [:]
    }
}
