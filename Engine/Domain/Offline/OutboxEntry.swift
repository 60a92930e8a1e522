public import StrataDomain

/// A write that the server has not confirmed yet. docs/offline.md draws its states.
public struct OutboxEntry: Equatable, Sendable {
    /// What is known of the attempts to send it.
    public enum State: Equatable, Sendable {
        /// No attempt so far can have been saved.
        case queued
        /// An attempt may have been saved. An entry is committed in this state before it is sent.
        case unknown
        case rejected(AppError)
        /// `theirs` is nil when the record was deleted.
        case conflict(theirs: AnyRecord?)
    }

    /// Its place in the order, and what the user calls it by. A number is never used again.
    public let number: Int
    /// What is to be sent. A merge may replace it with one that is based on a later version.
    public var write: Write
    /// The idempotency key. It changes only together with the write.
    public var key: String
    /// Where it stands. `after(_:)` gives the next state.
    public var state: State

    /// A write with values that no longer fit becomes `rejected`, unless its state is `unknown`.
    public init(number: Int, write: Write, key: String, state: State) {
        self.number = number
        self.write = write
        self.key = key
        // An unknown write stays so, since it may have been saved as it was.
        self.state = state == .unknown ? state : write.misfit.map(State.rejected) ?? state
    }

    /// The collection of the record that it writes.
    public var collection: CollectionName { write.base.schema.name }

    /// Whether it waits for the user. Without idempotency keys, resending an unknown create could double it.
    public func isParked(on capabilities: Set<Capability>) -> Bool {
        switch state {
        case .queued: false
        case .unknown:
            write.misfit != nil
                || write.isCreate && (write.notes.isSavedWithoutID || !capabilities.contains(.idempotencyKeys))
        case .rejected, .conflict: true
        }
    }

    /// Why the entry is still here, if its state says so.
    public var problem: AppError? {
        switch state {
        case .queued: nil
        case .unknown: .outcomeUnknown(cause: nil, entry: number)
        case .rejected(let error): error
        case .conflict(let theirs): write.conflict(with: theirs)
        }
    }

    /// The error for a write that this one holds up.
    public var holdUp: AppError { .conflict(.waitsFor(title: write.base.title, entry: number)) }

    /// The state machine: the entry after an attempt to send it, or nil when it is done with.
    public func after(_ attempt: Attempt) -> OutboxEntry? {
        switch attempt {
        case .saved: nil
        case .notSent: self
        // One empty reply may be an accident. A second shows that resending will never tell more.
        case .unknown(.createdWithoutID) where state == .unknown: savedWithoutID
        case .unknown: with(.unknown)
        case .rejected(let error): with(.rejected(error))
        case .lostOrUndone(let theirs): with(.conflict(theirs: theirs))
        case .changedElsewhere(let theirs): after(Merge(write, theirs: theirs), theirs: theirs)
        }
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
            return OutboxEntry(number: number, write: rebased, key: uniqueID(), state: .queued)
        case .conflict: return with(.conflict(theirs: theirs))
        }
    }

    package func with(_ state: State) -> OutboxEntry {
        OutboxEntry(number: number, write: write, key: key, state: state)
    }

    /// What the user sees of a record: the server's version, if any, with their unsent writes on top.
    public static func overlay(_ entries: [OutboxEntry], on confirmed: AnyRecord?) -> AnyRecord? {
        // A write to a lost record does not show on the one that has been given its id.
        entries.filter { confirmed.map($0.write.base.identity.matches) ?? true }.reduce(confirmed) { shown, entry in
            var record = shown ?? entry.write.base
            record.isPending = true
            record.mayBeSaved = record.mayBeSaved || entry.state == .unknown
            // A write may hide what a later version changed, so whatever is based on this view must be merged too.
            record.version = min(record.version, entry.write.base.version)
            if !entry.write.isDelete {
                record.fields = entry.write.applied(to: record.fields)
                return record
            }
            // A delete that was turned down leaves the record in view.
            return entry.state == .queued || entry.state == .unknown ? nil : record
        }
    }
}

/// How one try at sending a write ended.
public enum Attempt: Equatable, Sendable {
    /// The record is nil after a delete.
    case saved(AnyRecord?)
    case notSent(AppError)
    case unknown(AppError)
    case rejected(AppError)
    /// Someone else changed the record first or, with nil, deleted it.
    case changedElsewhere(AnyRecord?)
    /// An unknown write does not show in the record, which is nil if it is not there. The server cannot tell whether
    /// the write never arrived, or someone has taken it back since.
    case lostOrUndone(AnyRecord?)

    /// For a failure that is no verdict on the write.
    package init(failure: AppError, of entry: OutboxEntry) {
        if case .outcomeUnknown(let cause?, _) = failure {
            self = .unknown(cause)
        } else {
            self = entry.state == .unknown ? .unknown(failure) : .notSent(failure)
        }
    }

    package var isFailure: Bool {
        switch self {
        case .notSent, .unknown: true
        default: false
        }
    }
}
