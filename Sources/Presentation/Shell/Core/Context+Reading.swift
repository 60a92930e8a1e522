import Domain

extension Context {
    /// How long the server has before the stored copy is shown, and before the prompt comes back.
    private static let patience: (copy: Duration, prompt: Duration) = (.milliseconds(400), .milliseconds(2_100))

    /// Stored first, then fresh.
    func read<Value: Equatable>(
        _ model: ViewModel<Snapshot<Value>>,
        load: @escaping @MainActor () async -> Void,
        display: (Snapshot<Value>) -> Void
    ) async throws(UserMessage) {
        func show(_ snapshot: Snapshot<Value>) {
            display(snapshot)
            if let label = snapshot.source.label { terminal.notice(label) }
            if let problem = snapshot.storageProblem {
                terminal.notice("This could not be stored. " + UserMessage(problem).text)
            }
        }
        var worthShowing: Snapshot<Value>? {
            model.state.content.flatMap { $0.source == .storedCopy(asOf: nil, isComplete: false) ? nil : $0 }
        }

        let refresh = Task { await load() }
        if policy == .whenUnreachable, await !refresh.ends(within: Self.patience.copy), !Task.isCancelled,
            let copy = worthShowing
        {
            show(copy)
            let hasEnded = await refresh.ends(within: Self.patience.prompt)
            guard hasEnded || Task.isCancelled else { return leave(refresh, of: model) { $0 != copy.value } }
            await refresh.wait()
            let fresh = try model.result()
            guard fresh.value != copy.value else {
                return terminal.notice([Text("The server says the same.", .dim)])
            }
            terminal.notice("The server's answer differs:")
            return show(fresh)
        }
        await refresh.wait()
        if policy == .whenUnreachable, model.state.failure?.error?.isOutage == true, let copy = worthShowing {
            show(copy)
        }
        show(try model.result())
    }

    /// Gives the prompt back while the refresh goes on. It is still the user's work, so its failure is theirs too.
    private func leave<Value>(
        _ refresh: Task<Void, Never>, of model: ViewModel<Snapshot<Value>>, differs: @escaping (Value) -> Bool
    ) {
        shell.lateRefresh = Task {
            await refresh.wait()
            if let failure = model.state.failure, !Task.isCancelled {
                show(failure: failure)
                shell.record(failure, of: self)
            } else if case .loaded(let fresh) = model.state, differs(fresh.value) {
                terminal.notice(
                    "The server's answer differs from the stored copy above. Run the command again to see it.")
            }
            shell.updatePrompt()
        }
    }
}

extension Task<Void, Never> {
    /// Waits for the task, and passes a cancellation on to it.
    func wait() async {
        await withTaskCancellationHandler {
            await value
        } onCancel: {
            cancel()
        }
    }

    /// Waits for the task for a time, and leaves it running.
    func ends(within limit: Duration) async -> Bool {
        let (answers, answer) = AsyncStream.makeStream(of: Bool.self)
        let timer = Task { _ = answer.yield(await (try? Task<Never, Never>.sleep(for: limit)) == nil) }
        defer { timer.cancel() }
        Task {
            await value
            timer.cancel()
        }
        return await answers.first { _ in true } ?? false
    }
}
