import Domain

@MainActor
enum WatchCommand {
    static func run(_ context: Context) async throws(UserMessage) {
        let shell = context.shell
        shell.watcher?.cancel()
        await shell.watcher?.value
        shell.watcher = nil
        guard context["on|off"] != "off" else { return context.terminal.notice([Text("Not watching.", .dim)]) }

        let model = WatchViewModel(try context.app().watch)
        let (starts, started) = AsyncStream.makeStream(of: Void.self)
        var options = RequestOptions.current
        options.isBackground = true
        let hasStarted = Locked(false)
        let watcher = Task {
            await RequestOptions.$current.withValue(options) {
                await model.watch { event in
                    print(event, isFirst: !hasStarted.value, context)
                    if case .interrupted = event { return }
                    hasStarted.update { $0 = true }
                    started.finish()
                }
            }
            if hasStarted.value, shell.mode == .interactive, !Task.isCancelled, let failure = model.state.failure {
                context.terminal.notice("Watching has stopped. \(failure.text) \(failure.advice)")
            }
            started.finish()
        }
        // In the shell it goes on behind the prompt, once it has shown that it works.
        if shell.mode == .interactive { for await _ in starts {} }
        if shell.mode == .interactive, hasStarted.value {
            shell.watcher = watcher
            return
        }
        await watcher.wait()
        _ = try model.result()
    }

    private static func print(_ event: WatchEvent, isFirst: Bool, _ context: Context) {
        switch event {
        case .live:
            let way = context.shell.mode == .interactive ? "watch off" : "Ctrl-C"
            context.terminal.notice([Text(isFirst ? "Watching for changes; \(way) stops." : "Watching again.", .dim)])
        case .unreadable(let row): context.terminal.notice([row].sentence)
        case .interrupted(let error):
            context.terminal.notice(UserMessage(error).text + " Watching resumes when it is back.")
        case .change(let change):
            context.show(ChangeView(change: change, formerName: context.memory.shown[change.id]?.fields.name))
            // The line shows the name and the price. An edit of any other field stays based on what was seen of it.
            if let item = change.item, let seen = context.memory.shown[change.id] {
                context.memory.shown[change.id]?.fields = seen.fields.taking([.name, .price], from: item.fields)
            }
        }
        if context.shell.mode == .interactive { context.shell.updatePrompt() }
    }
}
