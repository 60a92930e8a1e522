package import EngineDomain
import EngineSync
import Synchronization

// Every write is stored in the outbox before it is sent, so the same code works online, offline and after a crash.
extension OfflineRecordRepository {
    package func save(_ write: Write, key: String) async throws(AppError) -> WriteResult<FieldValues> {
        try await syncingAsync {
            if write.isCreate, let result = try await resultOfEarlierCreate(write.base.id) { return result }
            let isBaseFresh = justFetched.withLock { $0.take() } == write.base
            if !write.isCreate, let last = lastUnsentWrite(to: write.base.id),
                last.write.base.identity.matches(write.base)
            {
                if last.write.isDelete, !write.isDelete, !engine.store.isParked(last) { throw notFound(write.base.id) }
                // The same write is already queued: resend that entry instead of adding another.
                if write.changesNothing || write.isDelete && last.write.isDelete {
                    try engine.holds.requireNoInterruptedJob()
                    return try await resend(last)
                }
                if let corrected = try correctRejectedWrite(with: write, key: key) {
                    return try await resend(corrected)
                }
            }
            if write.changesNothing { return WriteResult(write.base, .unchanged) }
            if engine.mode == .always { return WriteResult(queued: try enqueue(write, key: key), in: engine.store) }

            // Take the lock before adding the entry. Otherwise another process could send the entry and receive its
            // result.
            let lock: any OutboxLock
            do { lock = try await outbox.lock() } catch {
                let failure = AppError(mapping: error)
                guard engine.mode == .whenUnreachable, case .storage(.busy, _) = failure else { throw failure }
                return WriteResult(queued: try enqueue(write, key: key), in: engine.store, reason: failure)
            }
            defer { lock.release() }
            return try await send(try enqueue(write, key: key), fresh: isBaseFresh ? [schema.name] : [])
        }
    }

    package func requireNoInterruptedJob() throws(AppError) {
        try syncing { try engine.holds.requireNoInterruptedJob() }
    }

    /// Returns nil unless a create with this local id is already in the outbox, or has been saved.
    private func resultOfEarlierCreate(_ localID: String) async throws -> WriteResult<FieldValues>? {
        if let entry = try outbox.entries(for: localID, in: schema.name, limit: 1).first {
            if entry.state == .unknown, engine.store.isParked(entry) {
                throw AppError.outcomeUnknown(cause: nil, entry: entry.number)
            }
            return try await resend(entry)
        }
        guard let saved = try outbox.savedRecord(for: localID) else { return nil }
        guard let record = try copy.record(withID: saved.id) else { throw notFound(saved.id) }
        return WriteResult(record)
    }

    private func enqueue(_ write: Write, key: String) throws -> OutboxEntry {
        try outbox.atomically {
            try copy.markStarted()
            if Task.isCancelled { throw AppError.cancelled }
            try engine.holds.requireNoInterruptedJob()
            let entry = try writer.enqueue(writer.acceptingReferrers(write), key: key)
            Trace.record("repository", "outbox entry \(entry.number)", line: #line - 1)
            try engine.commands.logCommand(.writes(entry.number...entry.number))
            return entry
        }
    }

    private func send(_ entry: OutboxEntry, fresh: Set<CollectionName>) async throws -> WriteResult<FieldValues> {
        let delivery: Delivery
        do { delivery = try await engine.holds.send(entry, fresh: fresh) } catch {
            // The database failed while the entry was stored in it, so a later sync may still send the entry.
            if case SyncError.outcomeUnknown = error { throw error }
            throw SyncError.outcomeUnknown(cause: SyncError(error), entry: entry.number)
        }
        switch delivery {
        case .saved(let sent, let record): return try WriteResult(sent, savedAs: record)
        case .untried: throw withdraw(entry, because: .cancelled)
        case .stillInOutbox(let left, let error) where left.state == .unknown:
            // After Ctrl-C, put the entry on hold, so that a background sync does not finish the write.
            if Task.isCancelled { try? engine.commands.hold(left.number...left.number) }
            throw error
        case .stillInOutbox(let left, _) where left.state == .queued && Task.isCancelled:
            throw withdraw(left, because: .cancelled)
        case .stillInOutbox(let left, let error)
        where left.state == .queued && engine.mode == .whenUnreachable && error != .cancelled:
            return WriteResult(queued: left, in: engine.store, reason: AppError(mapping: error))
        case .stillInOutbox(let left, let error): throw withdraw(left, because: error)
        }
    }

    /// The caller gets the error now, so the entry is removed instead of being kept for later.
    /// - Returns: The error to throw.
    private func withdraw(_ entry: OutboxEntry, because reason: SyncError) -> SyncError {
        do {
            try outbox.atomically {
                try writer.withdraw([entry])
                try engine.commands.forgetCommand(of: entry)
            }
            return reason
        } catch { return .outcomeUnknown(cause: SyncError(error), entry: entry.number) }
    }

    /// Sends an entry that was already in the outbox before this call. If sending fails, the entry stays in the outbox.
    private func resend(_ entry: OutboxEntry) async throws -> WriteResult<FieldValues> {
        if let mismatch = entry.write.schemaMismatch { throw SyncError.parked(entry: entry.number, reason: mismatch) }
        if engine.store.isParked(entry) { throw entry.blockedError }
        if engine.mode == .always { return WriteResult(queued: entry, in: engine.store) }
        let lock = try await outbox.lock()
        defer { lock.release() }
        // Another process may have sent or changed the entry while this one waited for the lock.
        guard let entry = try outbox.entry(entry.number) else { return try result(ofDeparted: entry.write) }
        if engine.store.isParked(entry) { throw entry.blockedError }
        do { return try WriteResult(await engine.holds.send(entry, fresh: [])) } catch {
            if Task.isCancelled { try? engine.commands.hold(entry.number...entry.number) }
            let failure = AppError(mapping: error)
            guard failure.isOutage else { throw failure }
            guard engine.mode == .whenUnreachable else {
                throw AppError.engine(.parked(entry: entry.number, reason: failure))
            }
            return WriteResult(queued: entry, in: engine.store, reason: failure)
        }
    }

    /// The result of a write that another process has removed from the outbox, because it was saved or the user
    /// discarded it.
    private func result(ofDeparted write: Write) throws -> WriteResult<FieldValues> {
        let write = try outbox.withCurrentIDs(write)
        let record = try copy.record(withID: outbox.currentID(for: write.base.id))
        let isSaved = write.isDelete ? record == nil : record.map { write.isCreate || write.isShown(in: $0) } == true
        guard isSaved else { throw SyncError.conflict(write, theirs: record) }
        return WriteResult(record)
    }

    private func correctRejectedWrite(with edit: Write, key: String) throws -> OutboxEntry? {
        try outbox.atomically {
            // A correction to an entry of an interrupted job belongs to that job. It is not logged as a new command, so
            // that `undo` still finds the job.
            let isOwnCommand = try engine.holds.interruptedJobs().isEmpty
            guard let (edit, before, after) = try writer.correctRejectedWrite(with: edit, key: key) else { return nil }
            try engine.holds.requireNoInterruptedJob(except: after.number...after.number)
            if isOwnCommand { try engine.commands.logCommand(.correction(edit, of: before)) }
            return after
        }
    }
}
