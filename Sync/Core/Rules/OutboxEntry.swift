/// A write that the server has not confirmed yet. docs/offline.md has a diagram of its states.
public struct OutboxEntry: Equatable, Sendable {
    /// What is known about the attempts to send an entry.
    public enum State: Equatable, Sendable {
        /// No attempt so far can have been saved.
        case queued
        /// An attempt may have been saved. An entry is committed in this state before it is sent.
        case unknown
        case rejected(SyncError)
        /// `theirs` is nil if the record has been deleted.
        case conflict(theirs: AnyRecord?)
    }

    /// The entry's position in the outbox. A number is never used twice.
    public let number: Int
    /// What is to be sent. A merge may replace it with a write that is based on a later version.
    public var write: Write
    /// The idempotency key. It changes only when the write changes.
    public var key: String
    /// The entry's state. Only `after(_:)` moves a sent entry to its next state.
    public var state: State

    /// A write that no longer fits the schema becomes `rejected`. An unknown write stays unknown, since an earlier build
    /// may have saved it.
    public init(number: Int, write: Write, key: String, state: State) {
        self.number = number
        self.write = write
        self.key = key
        self.state = state == .unknown ? state : write.schemaMismatch.map(State.rejected) ?? state
    }

    /// The collection of the record that the entry writes.
    public var collection: CollectionName { write.base.schema.name }

    /// Whether the entry is *parked*: it is not sent again until the user has decided what to do. Without idempotency
    /// keys, an unknown create is parked, because sending it again could create a second record.
    package func isParked(given guarantees: ServerGuarantees) -> Bool {
        switch state {
        case .queued: false
        case .unknown:
            write.schemaMismatch != nil
                || write.isCreate
                    && (write.notes.isSavedWithoutID || write.notes.needsUser || !guarantees.contains(.idempotencyKeys))
        case .rejected, .conflict: true
        }
    }

    /// Why the entry is still in the outbox. Nil for a queued entry.
    public var problem: SyncError? {
        switch state {
        case .queued: nil
        case .unknown: .outcomeUnknown(cause: nil, entry: number)
        case .rejected(let error): error
        case .conflict(let theirs): .conflict(write, theirs: theirs)
        }
    }

    /// The error for a later write that must wait for this entry.
    package var blockedError: SyncError { .blocked(byTitle: write.base.title, entry: number) }

    /// The state machine.
    /// - Returns: The entry after an attempt to send it, or nil if nothing is left to send.
    package func after(_ attempt: Attempt) -> OutboxEntry? {
        switch attempt {
        case .saved: nil
        case .notSent: self
        // One empty reply may be an accident. A second one shows that sending again will never reveal the id.
        case .unknown(.createdWithoutID) where state == .unknown: savedWithoutID
        case .unknown: with(.unknown)
        case .undecidable: needingUser
        case .rejected(let error): with(.rejected(error))
        case .lostOrUndone(let theirs): with(.conflict(theirs: theirs))
        case .resultAlreadyOnServer(let theirs): afterFindingResult(in: theirs)
        case .changedElsewhere(let theirs): after(Merge(write, theirs: theirs), theirs: theirs)
        }
    }

    /// - Returns: Nil if no calculated field has changed, so that nothing clashes.
    private func afterFindingResult(in theirs: AnyRecord) -> OutboxEntry? {
        var entry = after(.changedElsewhere(theirs))
        entry?.write.notes.resultAlreadyOnServer = true
        return entry
    }

    private var needingUser: OutboxEntry {
        var entry = with(.unknown)
        entry.write.notes.needsUser = true
        return entry
    }

    private var savedWithoutID: OutboxEntry {
        var entry = self
        entry.write.notes.isSavedWithoutID = true
        return entry
    }

    func after(_ merge: Merge, theirs: AnyRecord?) -> OutboxEntry? {
        switch merge {
        case .nothingLeft: return nil
        case .rebased(var rebased):
            rebased.notes = write.notes
            rebased.notes.resultAlreadyOnServer = false
            return requeued(as: rebased)
        case .conflict: return with(.conflict(theirs: theirs))
        }
    }

    package func with(_ state: State) -> OutboxEntry {
        OutboxEntry(number: number, write: write, key: key, state: state)
    }

    /// A changed write needs a new idempotency key. Otherwise the server would repeat its answer to the old write.
    func requeued(as write: Write) -> OutboxEntry {
        OutboxEntry(number: number, write: write, key: uniqueID(), state: .queued)
    }

    /// What the user sees of a record: the server's version, if there is one, with the unsent writes applied to it.
    package static func overlay(_ entries: [OutboxEntry], on confirmed: AnyRecord?) -> AnyRecord? {
        // After a restore, another record may have the id of the record that a write was meant for.
        entries.filter { confirmed.map($0.write.base.identity.matches) ?? true }.reduce(confirmed) { shown, entry in
            var record = shown ?? entry.write.base
            // The write may hide what a later version has changed. So the record shows the version that the write was based
            // on, and a write that is based on this record is merged too. Tags have no order, so the first write's tag is used.
            record.version = min(record.version, entry.write.base.version)
            if !record.isPending { record.versionTag = entry.write.base.versionTag }
            record.isPending = true
            record.mayBeSaved = record.mayBeSaved || entry.state == .unknown
            if !entry.write.isDelete {
                record.fields = entry.write.applied(to: record.fields)
                return record
            }
            // A record stays visible if its delete was refused.
            return entry.state == .queued || entry.state == .unknown ? nil : record
        }
    }
}

/// How one attempt to send a write ended.
package enum Attempt: Equatable, Sendable {
    /// The record is nil after a delete.
    case saved(AnyRecord?)
    case notSent(SyncError)
    case unknown(SyncError)
    /// A reply was lost, and the record has the write's calculated result. Someone else may have calculated the same.
    case resultAlreadyOnServer(AnyRecord)
    /// A create may have been saved, and sending it again would not show whether it was.
    case undecidable(SyncError)
    case rejected(SyncError)
    /// Someone else changed the record first. The record is nil if they deleted it.
    case changedElsewhere(AnyRecord?)
    /// An unknown write does not show in the record, which is nil if it does not exist. The server cannot say whether
    /// the write never arrived, or someone has reversed it since.
    case lostOrUndone(AnyRecord?)

    /// For a failure that is not a final answer to the write.
    init(failure: SyncError, of entry: OutboxEntry) {
        if case .outcomeUnknown(let cause?, _) = failure {
            self = .unknown(cause)
        } else {
            self = entry.state == .unknown ? .unknown(failure) : .notSent(failure)
        }
    }

    var isFailure: Bool {
        switch self {
        case .notSent, .unknown: true
        default: false
        }
    }
}

extension ClosedRange<Int> {
    /// Every number that an outbox entry can have.
    package static let everyEntry = 0...Int.max
}
