package import EngineDomain
import EnginePresentation
package import StrataDomain
import StrataPresentation
package import StrataTerminal

/// The commands `sync`, `feed` and `status`, and the background sync of the interactive shell.
package struct SyncCommands: CommandGroup {
    private let after = Parameter.option(
        "--after", "CURSOR", summary: "Show only the changes that come after this cursor.")
    private let collection: Parameter
    private let sync: Provider<any SyncUseCase>
    private let account: Provider<any AccountUseCase>
    private let strandedWrites: Provider<[StrandedWrites]>

    package init(
        sync: @escaping Provider<any SyncUseCase>, account: @escaping Provider<any AccountUseCase>, schemas: [Schema],
        strandedWrites: @escaping Provider<[StrandedWrites]> = { _ in [] }
    ) {
        self.strandedWrites = strandedWrites
        self.sync = sync
        self.account = account
        collection = .collection(among: schemas)
    }

    package let topic = "Offline"
    package let globalOptions = [Parameter.offline]

    package var commands: [Command] {
        [
            Command("status", [], "Show the server, account, stored copy and outbox.", run: status),
            Command("sync", [], "Send the outbox, then update the stored copy.", run: syncNow),
            Command("feed", [after, collection], "List the changes, oldest first.") {
                try await feed(of: $0[collection], at: [$0[after]], $0)
            },
        ]
    }

    private func syncNow(_ context: Context) async throws {
        let model = try model(context)
        stranded(context).map(\.notice).forEach(context.console.notice)
        await model.sync()
        if model.wasCancelled, let unsent = model.status?.unsent, unsent > 0 {
            context.console.notice("The outbox holds \(unsent.counting("unsent write")) until the next sync.")
        }
        // Show no report if the sync failed without doing anything.
        if !model.wasCancelled, let report = model.state.content,
            report.problem == nil || report != SyncReport(problem: report.problem)
        {
            context.show(SyncView(report: report))
            // The most serious problem is shown last, as the command's failure.
            for problem in report.otherProblems.reversed() { context.show(failure: Failure(UserMessage(problem))) }
        }
        _ = try model.result()
    }

    /// `cursors` has the cursor of each page that was shown so far, so that `prev` can go back.
    private func feed(of name: String?, at cursors: [String?], _ context: Context) async throws {
        let useCase = try context.useCase(sync)
        let feed = try await load { () async throws(AppError) in
            try await useCase.feed(of: name, after: cursors.last ?? nil)
        }
        context.show(FeedView(collection: feed.name, page: feed.page, mode: context.shell.mode))
        let next: ShellMemory.PageTurn = { try await self.feed(of: name, at: cursors + [feed.page.next.cursor], $0) }
        let previous: ShellMemory.PageTurn = { try await self.feed(of: name, at: cursors.dropLast(), $0) }
        try context.memory().paging = (feed.page.hasMore ? next : nil, cursors.count > 1 ? previous : nil)
    }

    private func status(_ context: Context) async throws {
        let useCase = try context.useCase(sync)
        var outage: AppError?
        if !context.has(.offline) {
            do { try await useCase.ping() } catch { outage = error }
        }
        if outage == .cancelled { throw AppError.cancelled }
        context.sideFailure = outage.map(Failure.init)
        context.show(
            StatusView(
                identity: try context.identity(), session: try context.useCase(account).session(),
                status: try useCase.status(),
                outage: outage, isWorkingOffline: context.has(.offline), stranded: stranded(context)))
    }

    /// Ignores errors, because a server that is given by its URL must work even if the list of named servers cannot be
    /// read.
    private func stranded(_ context: Context) -> [StrandedWrites] { (try? strandedWrites(context.connection)) ?? [] }

    package func amend(_ failure: inout Failure, _ context: Context) {
        guard let message = failure.message, failure.advice == message.advice else { return }
        switch message.recovery {
        case .checkConnection: failure.advice = "Check that the server is running, or work with --offline."
        case .goOnline: failure.advice = "Run it without --offline."
        case .checkServer: failure.advice = "Check the base path in the server's URL, or run server check."
        case .moveFileAside:
            failure.advice =
                "The file was not changed, because it may hold unsent writes. Rename it to start with a new file."
        // The refused command may be a repeat of the unfinished one, which must not run twice. So `retry` runs `sync`.
        case .engine(.finishOrUndo(canUndo: true)), .engine(.finishOrUndo(canUndo: false)):
            failure.resumption = ["sync"]
        default: break
        }
    }

    package func willPrompt(_ context: Context) {
        guard !context.has(.offline), (try? context.identity())?.accountID != nil, let model = try? model(context)
        else { return }
        context.shell.background.start(for: Self.self) {
            let redrawing = Task { await follow({ model.status }, { _ in context.shell.updatePrompt() }) }
            await model.syncInBackground { tell($0, on: context.console) }
            redrawing.cancel()
            context.shell.updatePrompt()
        }
    }

    package func decorate(_ prompt: inout Prompt, _ context: Context) {
        let status = status(in: context)
        if context.has(.offline) || status?.connectivity.isOnline == false { prompt.notes.append("offline") }
        if let unsent = status?.unsent, unsent > 0 { prompt.notes.append("\(unsent.grouped) unsent") }
    }

    package func shellWillEnd(_ context: Context) {
        guard let unsent = status(in: context)?.unsent, unsent > 0 else { return }
        context.console.notice("The outbox keeps \(unsent.counting("unsent write")) for next time.")
    }

    private func tell(_ news: SyncViewModel.News, on console: any Console) {
        switch news {
        case .sent(let count): console.notice([Text("Sent \(count.counting("waiting write")).", .green)])
        case .partlySaved(let message): console.notice(Failure(message).lines(width: nil))
        case .writeNeedsUser: console.notice("A waiting write needs you; see outbox.")
        case .cannotSend(let message): console.notice("The outbox cannot be sent. " + message.text)
        }
    }

    private func status(in context: Context) -> SyncStatus? {
        let model = try? model(context)
        model?.refreshStatus()
        return model?.status
    }

    private func model(_ context: Context) throws -> SyncViewModel {
        try context.model { SyncViewModel(try context.useCase(sync)) }
    }
}
