/// What goes on behind the prompt.
@MainActor
final class BackgroundWork {
    /// A read whose stored copy has been shown, and whose answer is still awaited.
    var lateRefresh: Task<Void, Never>?
    /// By the type that started each.
    private var tasks: [ObjectIdentifier: Task<Void, Never>] = [:]

    /// Does nothing if `owner` has work under way.
    func start(for owner: Any.Type, _ work: @escaping @MainActor () async -> Void) {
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
    func stop(of owner: Any.Type? = nil) async -> Bool {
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
