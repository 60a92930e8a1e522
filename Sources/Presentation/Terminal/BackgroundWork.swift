/// What goes on behind the prompt.
@MainActor
package final class BackgroundWork {
    /// A read whose stored copy has been shown, and whose answer is still awaited.
    var lateRefresh: Task<Void, Never>?
    /// By the type that started each.
    private var tasks: [ObjectIdentifier: Task<Void, Never>] = [:]

    /// Does nothing if `owner` has work under way.
    package func start(for owner: Any.Type, _ work: @escaping @MainActor () async -> Void) {
        let key = ObjectIdentifier(owner)
        guard tasks[key] == nil else { return }
        tasks[key] = Task {
            await work()
            tasks[key] = nil
        }
    }

    /// Stops one owner's work or, before the account or the server changes, all of it.
    /// - Returns: Whether there was any.
    @discardableResult
    package func stop(of owner: Any.Type? = nil) async -> Bool {
        var running = tasks.filter { owner == nil || $0.key == owner.map(ObjectIdentifier.init) }.map(\.value)
        if owner == nil, let refresh = lateRefresh.take() { running.append(refresh) }
        for task in running { task.cancel() }
        for task in running { await task.value }
        return !running.isEmpty
    }

    /// `why` and `retry` are about that refresh, and wait for it. Any other command means that the user has moved on.
    func endLateRefresh(before command: Command?) async {
        if !["why", "retry"].contains(command?.name) { lateRefresh?.cancel() }
        await lateRefresh.take()?.wait()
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
