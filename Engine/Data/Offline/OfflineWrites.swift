package import EngineDomain
package import StrataDomain
import Synchronization

// Every write is in the outbox before anything is sent, so one path is right online, offline and after a crash.
extension OfflineRecordRepository {
    package func save(_ write: Write, key: String) async throws(AppError) -> WriteResult<FieldValues> {
        if write.isCreate, let result = try await resultOfEarlierCreate(write.base.id) { return result }
        let isBaseFresh = justFetched.withLock { $0.take() } == write.base

        if !write.isCreate, let last = lastUnsentWrite(to: write.base.id),
            last.write.base.identity.matches(write.base)
        {
            if last.write.isDelete, !write.isDelete, !engine.isParked(last) { throw notFound(write.base.id) }
            // The same write is already queued: resend that entry instead of adding another.
            if write.changesNothing || write.isDelete && last.write.isDelete {
                try requireNoInterruptedJob()
                return try await resend(last)
            }
            if let corrected = try correctRejectedWrite(with: write, key: key) { return try await resend(corrected) }
        }
        if write.changesNothing { return WriteResult(write.base, .unchanged) }
        if engine.mode == .always { return engine.queued(try enqueue(write, key: key), reason: nil) }

        // Locked before the entry exists, so that no other sender can settle it without this caller hearing how.
        let lock: any OutboxLock
        do { lock = try await outbox.lock() } catch {
            guard engine.mode == .whenUnreachable, case .storage(.busy, _) = error else { throw error }
            return engine.queued(try enqueue(write, key: key), reason: error)
        }
        defer { lock.release() }
        return try await send(
            try enqueue(write, key: key), fresh: isBaseFresh ? [schema.name] : [])
    }

    package func requireNoInterruptedJob() throws(AppError) { try engine.requireNoInterruptedJob() }

    /// Nil unless a record with this local id is in the outbox already, or has been saved.
    private func resultOfEarlierCreate(_ localID: String) async throws(AppError) -> WriteResult<FieldValues>? {
        if let entry = try outbox.entries(for: localID, in: schema.name, limit: 1).first {
            if entry.state == .unknown, engine.isParked(entry) {
                throw .outcomeUnknown(cause: nil, entry: entry.number)
            }
            return try await resend(entry)
        }
        return try outbox.savedRecord(for: localID).map { saved throws(AppError) in
            guard let record = try copy.record(withID: saved.id) else { throw notFound(saved.id) }
            return WriteResult(record)
        }
    }

    private func enqueue(_ write: Write, key: String) throws(AppError) -> OutboxEntry {
        try outbox.atomically { () throws(AppError) in
            try copy.markStarted()
            if Task.isCancelled { throw .cancelled }
            try requireNoInterruptedJob()
            let entry = try engine.enqueue(engine.withReferrersSeen(write), key: key)
            Trace.note("repository", "outbox entry \(entry.number)", line: #line - 1)
            try outbox.noteCommand(.writes(entry.number...entry.number))
            return entry
        }
    }

    private func send(_ entry: OutboxEntry, fresh: Set<CollectionName>) async throws(AppError) -> WriteResult<
        FieldValues
    > {
        let delivery: Delivery
        do { delivery = try await engine.sending.send(entry, of: engine, fresh: fresh) } catch {
            // The database failed with the entry in it, so a later sync may still send it.
            if case .outcomeUnknown = error { throw error }
            throw .outcomeUnknown(cause: error, entry: entry.number)
        }
        switch delivery {
        case .saved(let sent, let record): return try WriteResult(sent, savedAs: record)
        case .untried: return try withdraw(entry, because: .cancelled)
        case .left(let left, let error) where left.state == .unknown:
            // After Ctrl-C, nothing behind the prompt may finish it.
            if Task.isCancelled { try? outbox.hold(left.number...left.number) }
            throw error
        case .left(let left, _) where left.state == .queued && Task.isCancelled:
            return try withdraw(left, because: .cancelled)
        case .left(let left, let error)
        where left.state == .queued && engine.mode == .whenUnreachable && error != .cancelled:
            return engine.queued(left, reason: error)
        case .left(let left, let error): return try withdraw(left, because: error)
        }
    }

    /// The caller gets the error now, so the entry is removed instead of being kept for later. It always throws.
    private func withdraw(_ entry: OutboxEntry, because reason: AppError) throws(AppError) -> WriteResult<FieldValues> {
        do {
            try outbox.atomically { () throws(AppError) in
                try outbox.discard(entry)
                try outbox.forgetCommand(of: entry)
            }
        } catch {
            throw .outcomeUnknown(cause: error, entry: entry.number)
        }
        throw reason
    }

    /// For an entry that was in the outbox before this call. It stays there if it fails.
    private func resend(_ entry: OutboxEntry) async throws(AppError) -> WriteResult<FieldValues> {
        if let misfit = entry.write.misfit { throw .parked(entry: entry.number, reason: misfit) }
        if engine.isParked(entry) { throw entry.holdUp }
        if engine.mode == .always { return engine.queued(entry, reason: nil) }
        let lock = try await outbox.lock()
        defer { lock.release() }
        // Another process may have sent or changed the entry while this one waited for the lock.
        guard let entry = try outbox.entry(entry.number) else { return try result(ofDeparted: entry.write) }
        if engine.isParked(entry) { throw entry.holdUp }
        do { return try await engine.resend(entry) } catch {
            if Task.isCancelled { try? outbox.hold(entry.number...entry.number) }
            guard error.isOutage else { throw error }
            guard engine.mode == .whenUnreachable else { throw .parked(entry: entry.number, reason: error) }
            return engine.queued(entry, reason: error)
        }
    }

    /// How a write ended that has left the outbox by another process: it was saved, unless the user discarded it there.
    private func result(ofDeparted write: Write) throws(AppError) -> WriteResult<FieldValues> {
        let write = try outbox.withCurrentIDs(write)
        let record = try copy.record(withID: outbox.currentID(for: write.base.id))
        let isSaved = write.isDelete ? record == nil : record.map { write.isCreate || write.isShown(in: $0) } == true
        guard isSaved else { throw write.conflict(with: record) }
        return WriteResult(record)
    }

    /// A rejected write holds up every later one to its record. So an edit joins it, and it is queued again.
    private func correctRejectedWrite(with edit: Write, key: String) throws(AppError) -> OutboxEntry? {
        try outbox.atomically { () throws(AppError) in
            let id = try outbox.currentID(for: edit.base.id)
            guard let first = try outbox.entries(for: id, in: schema.name, limit: 1).first, case .rejected = first.state
            else { return nil }
            let all = unsentWrites(to: edit.base.id)
            // An action joins no other write, since it has a route of its own. The edits after it would overtake it, so
            // they may join only if they set none of its fields.
            let entries = all.filter { $0.write.action == nil }
            let actions = all.filter { $0.write.action != nil }
            let later = entries.filter { $0.number > actions.first?.number ?? .max }.map(\.write) + [edit]
            let acted = actions.flatMap(\.write.writtenFields)
            guard edit.action == nil, first.write.action == nil,
                !later.flatMap(\.writtenFields).contains(where: acted.contains)
            else { return nil }
            let edit = try engine.withReferents(edit)
            let writes = entries.map(\.write) + [edit]
            guard !writes.contains(where: \.isDelete) else { return nil }
            try engine.requireNoInterruptedJob(except: first.number...first.number)
            // A correction of an interrupted job's own entry is part of that job, which `undo` must still find.
            let isOwnCommand = try engine.interruptedJobs().isEmpty
            let corrected = OutboxEntry(number: first.number, write: Write(joining: writes), key: key, state: .queued)
            try outbox.remove(entries.dropFirst().map(\.number))
            try outbox.update(corrected)
            var before = first
            before.write = Write(joining: entries.map(\.write))
            if isOwnCommand { try outbox.noteCommand(.correction(edit, of: before)) }
            return corrected
        }
    }
}
