package import StrataDomain
import StrataPresentation

// Shows cached data in the interactive shell while a read waits for the server.
extension Context {
    /// How long to wait for the server before the cached copy is shown.
    private static let waitBeforeCopy = Duration.milliseconds(400)
    /// How much longer to wait after that, before the prompt is shown again.
    private static let waitBeforePrompt = Duration.milliseconds(2_100)

    /// The interactive form of `read`. Shows the cached copy if the server is slow or unreachable, and then shows the
    /// server's answer when it arrives.
    func readShowingCopyFirst<Value: Equatable>(
        _ model: ViewModel<Snapshot<Value>>, load: @escaping @MainActor () async -> Void,
        display: (Snapshot<Value>) throws -> Void
    ) async throws {
        func show(_ snapshot: Snapshot<Value>) throws {
            try display(snapshot)
            showSource(of: snapshot)
        }
        let refresh = Task { await load() }
        if await !refresh.ends(within: Self.waitBeforeCopy), !Task.isCancelled,
            let copy = model.state.content, copy.isStale
        {
            try show(copy)
            let hasEnded = await refresh.ends(within: Self.waitBeforePrompt)
            guard hasEnded || Task.isCancelled else { return finishInBackground(refresh, of: model, shown: copy.value) }
            await refresh.wait()
            let fresh = try model.result()
            guard fresh.value != copy.value else { return console.hint("The server has the same data.") }
            console.notice("The server has newer data:")
            return try show(fresh)
        }
        await refresh.wait()
        if !model.wasCancelled, model.state.failure?.error.isOutage == true, let copy = model.state.content,
            copy.isStale
        {
            try show(copy)
        }
        try show(try model.result())
    }

    package func showSource<Value>(of snapshot: Snapshot<Value>) {
        if let label = shell.host.labelForSource(snapshot.source) { console.notice(label) }
        if let problem = snapshot.storageProblem {
            console.notice("This could not be stored. " + UserMessage(problem).text)
        }
    }

    /// Returns to the prompt while the refresh continues. The user asked for this read, so a failure is still shown and
    /// recorded.
    private func finishInBackground<Value: Equatable>(
        _ refresh: Task<Void, Never>, of model: ViewModel<Snapshot<Value>>, shown: Value
    ) {
        shell.background.lateRefresh = Task {
            await refresh.wait()
            guard !Task.isCancelled else { return }
            if let message = model.state.failure {
                show(failure: Failure(message))
                shell.record(Failure(message), of: self)
            } else if model.state.content?.value != shown {
                console.notice(
                    "The server has newer data than is shown above. Run the command again to see it.")
            }
            shell.updatePrompt()
        }
    }
}
