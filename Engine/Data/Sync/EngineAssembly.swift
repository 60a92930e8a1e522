package import EngineDomain

extension SyncEngine {
    /// Connects the engine's servers, command log and observer to a new sync core.
    package init(
        remotes: [any RemoteRecords], batches: (any RemoteBatchRoute)?, copies: [any StoredCopy], outbox: any Outbox,
        commands: any CommandLog, archive: any CopyArchive, mode: OfflineMode, activity: (any EngineObserver)? = nil,
        clock: any Clock<Duration>
    ) {
        let core = SyncCore(
            collections: zip(remotes, copies).map { (ServerAdapter($0), $1) }, outbox: outbox, archive: archive,
            batches: batches.map(BatchAdapter.init), clock: clock, observer: { activity?.relay($0) },
            onSaved: { try commands.logSaved($0, as: $1) })
        self.init(
            core: core, remotes: remotes, commands: commands, holds: LoggedHolds(core: core, commands: commands),
            mode: mode,
            activity: activity, mapError: { AppError(mapping: $0) })
    }
}

extension EngineObserver {
    fileprivate func relay(_ event: SyncEvent) {
        switch event {
        case .fetched(let done, let total): report(.fetchingRecords, done: done, of: total)
        case .sent(let done, let total): report(.sendingWrites, done: done, of: total)
        case .waitingForRateLimit(let pause):
            observe(.waitingToRetry(after: .rateLimited(retryAfter: pause), delay: pause, attempt: 2, of: nil))
        case .serverWentBack(let paths): observe(.serverWentBack(savedCopies: paths))
        case .earlierWritePartlySaved(let problems): observe(.earlierWritePartlySaved(problems.map(FieldError.init)))
        }
    }
}
