import Domain

/// Syncs while a person is at the prompt: once for each sign-in, and whenever the server is back.
@MainActor
final class BackgroundSync {
    private unowned let shell: Shell
    private var task: Task<Void, Never>?
    private var hasGreeted = false

    init(shell: Shell) { self.shell = shell }

    /// Does nothing if it is running already. With nothing to do it ends, so an idle shell has no timer.
    func start() {
        guard task == nil, shell.options["--offline"] == nil else { return }
        task = Task {
            await RequestOptions.$current.withValue(RequestOptions(timeout: .seconds(10), isBackground: true)) {
                await run()
            }
            task = nil
        }
    }

    func stop() async {
        task?.cancel()
        await task?.value
    }

    private func run() async {
        await mentionFaults()
        var pause: Duration = .seconds(2)
        while let app = try? shell.useCases(with: shell.options), let status = try? app.status.status(),
            status.account != nil
        {
            let memory = shell.memory(for: app)
            let hasWork = (try? app.status.hasSendableWrites()) == true || !status.connectivity.isOnline
            guard hasWork || !memory.hasSynced else { return }
            // The pause also leaves the user time to look at a failure before it is cured.
            if memory.hasSynced, (try? await Task.sleep(for: pause)) == nil { return }
            pause = min(pause * 1.5, .seconds(15))
            memory.hasSynced = true
            guard await syncIfReachable(app, pause: &pause), !Task.isCancelled else { return }
        }
    }

    /// Returns whether another round could help.
    private func syncIfReachable(_ app: UseCases, pause: inout Duration) async -> Bool {
        defer { shell.updatePrompt() }
        // A write that meets a dead server becomes unknown, which a probe does not.
        if let outage = await app.status.probe(), outage.isOutage {
            pause = max(pause, outage.retryAfter ?? .zero)
            return true
        }
        let before = try? app.status.hasSendableWrites()
        let model = SyncViewModel(app.sync)
        await model.sync()
        let failure = model.state.failure
        pause = max(pause, failure?.error?.retryAfter ?? .zero)
        if let report = model.state.content, report.sent > 0 {
            shell.terminal.notice([Text("Sent \(report.sent.counting("waiting write")).", .green)])
        }
        switch failure?.error {
        case nil, .outcomeUnknown?, .storage(.busy, _)?: return true
        case .conflict?, .invalidInput?:
            if before == true { shell.terminal.notice("A waiting write needs you; see outbox.") }
            return true
        case let error?:
            if before == true, !error.isOutage, error != .cancelled {
                shell.terminal.notice("The outbox cannot be sent. " + UserMessage(error).text)
            }
            return error.isOutage
        }
    }

    /// The built-in server keeps its faults between runs, which would puzzle someone who has forgotten one.
    private func mentionFaults() async {
        guard !hasGreeted else { return }
        hasGreeted = true
        guard let app = try? shell.useCases(with: shell.options), app.server.url == nil,
            let faults = try? await app.faults.faults(), !faults.isEmpty
        else { return }
        shell.terminal.notice(FaultsView(faults: faults).lines(width: nil))
    }
}
