extension WriteResult<FieldValues> {
    /// Makes the result for an entry that the server has saved.
    /// - Throws: `partlySaved` if the server ignored some of the values.
    package init(_ entry: OutboxEntry, savedAs reply: AnyRecord?) throws {
        if case let ignored = entry.write.ignoredValues(in: reply), !ignored.isEmpty {
            throw SyncError.partlySaved(ignored)
        }
        self.init(reply?.withAbsentAsEmpty)
    }

    /// Makes the result of an attempt to send an entry that stays in the outbox on failure. Throws unless the entry was
    /// saved.
    package init(_ delivery: Delivery) throws {
        switch delivery {
        case .saved(let sent, let record): try self.init(sent, savedAs: record)
        case .stillInOutbox(let left, let error):
            throw left.state == .queued || left.state == .unknown
                ? error : SyncError.parked(entry: left.number, reason: error)
        case .untried: throw SyncError.cancelled
        }
    }

    /// Makes the result for a queued entry. The entry is already on disk, so a failure to read its record must not be
    /// reported as a failure of the write.
    package init(queued entry: OutboxEntry, in store: LocalStore, reason: AppError? = nil) {
        self.init(
            try? store.collection(entry.collection).copy.record(withID: entry.write.base.id),
            .queued(entry: entry.number, reason: reason))
    }
}
