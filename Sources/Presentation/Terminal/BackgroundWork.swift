/// Keeps track of the tasks that continue to run while the shell waits at the prompt.
@MainActor
package final class BackgroundWork {
    /// A read that is still waiting for the server, after its cached copy was shown.
    var lateRefresh: Task<Void, Never>?
    /// The running tasks. The dictionary key is the type that started the task.
    private var tasks: [ObjectIdentifier: Task<Void, Never>] = [:]

    /// Starts `work`, unless `owner` already has a running task.
    package func start(for owner: Any.Type, _ work: @escaping @MainActor () async -> Void) {
        let key = ObjectIdentifier(owner)
        guard tasks[key] == nil else { return }
        tasks[key] = Task {
            await work()
            tasks[key] = nil
        }
    }

    /// Cancels the task of `owner`, and waits for it to end. Pass nil to stop all tasks, for example before the account
    /// or the server changes.
    /// - Returns: Whether any task was running.
    @discardableResult
    package func stop(of owner: Any.Type? = nil) async -> Bool {
        var running = tasks.filter { owner == nil || $0.key == owner.map(ObjectIdentifier.init) }.map(\.value)
        if owner == nil, let refresh = lateRefresh.take() { running.append(refresh) }
        for task in running { task.cancel() }
        for task in running { await task.value }
        return !running.isEmpty
    }

    /// Ends `lateRefresh` before the next command runs. `why` and `retry` need the result of the refresh, so they wait
    /// for it. Any other command cancels it.
    func endLateRefresh(before command: Command?) async {
        if !["why", "retry"].contains(command?.name) { lateRefresh?.cancel() }
        await lateRefresh.take()?.wait()
    }
}

extension Task<Void, Never> {
    /// Waits for the task. If the caller is cancelled, the task is cancelled too.
    func wait() async {
        await withTaskCancellationHandler {
            await value
        } onCancel: {
            cancel()
        }
    }

    /// Returns whether the task ends within `limit`. The task keeps running if it does not.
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
