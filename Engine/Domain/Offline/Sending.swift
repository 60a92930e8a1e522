public import StrataDomain

/// Carries outbox entries to the server, and stores what became of them. Each method throws `storage`.
public protocol Sending: Sendable {
    /// Sends one entry, even a parked or a held one, after those that hold it up. The caller holds the outbox lock.
    /// - Parameter fresh: The collections whose copies have just been checked. In any other, each record is fetched before
    ///   it is edited, deleted or referred to.
    /// - Returns: What became of that entry.
    func send(_ entry: OutboxEntry, of engine: SyncEngine, fresh: Set<CollectionName>) async throws(AppError)
        -> Delivery
    /// Takes the lock, and sends every entry in the scope that is not parked or held up, until the server cannot be reached.
    /// - Returns: How far it came.
    func sendAll(_ scope: SendingScope, of engine: SyncEngine, fresh: Set<CollectionName>) async throws(AppError)
        -> SendingReport
}

/// How sending one entry ended.
public enum Delivery {
    /// The entry as it was, and its record as it is now.
    case saved(OutboxEntry, AnyRecord?)
    /// The entry as it remains in the outbox, and why.
    case left(OutboxEntry, AppError)
    /// Its batch ended before its turn came.
    case untried(OutboxEntry)
}

/// Which entries a run sends, and which it reports on.
public enum SendingScope: Sendable {
    /// All that are not held.
    case everything
    /// All, held or not. Only the user's own `sync` asks for this.
    case everythingEvenIfHeld
    /// All that are not held, and a job's own. It reports on the job's.
    case job(ClosedRange<Int>)
    /// Only the entries with these numbers.
    case only(Set<Int>)

    package var entries: ClosedRange<Int> {
        switch self {
        case .everything, .everythingEvenIfHeld: .everyEntry
        case .job(let entries): entries
        case .only(let numbers): (numbers.min() ?? 0)...(numbers.max() ?? 0)
        }
    }

    package func includes(_ entry: OutboxEntry, holds: [ClosedRange<Int>]) -> Bool {
        switch self {
        case .everything: !holds.cover(entry)
        case .job(let entries): entries.contains(entry.number) || !holds.cover(entry)
        case .everythingEvenIfHeld: true
        case .only(let numbers): numbers.contains(entry.number)
        }
    }
}

/// How sending many entries ended.
public struct SendingReport: Sendable {
    /// How many writes have left in this run.
    public var sent = 0
    /// How many are still in the whole outbox, in the scope or not.
    public var left = 0
    /// Set when the server was out of reach, so that reading from it would fail too.
    public var wasCutOff = false
    /// The gravest thing that is still wrong with the entries.
    public var problem: AppError?
    /// One failure for each other kind of entry that waits for the user.
    public var otherProblems: [AppError] = []

    /// A report of a run that has done nothing yet.
    public init() {}
}

extension WriteResult<FieldValues> {
    /// For an entry that the server has taken.
    /// - Throws: `partlySaved` if its answer lacks some of what was sent.
    public init(_ entry: OutboxEntry, savedAs answer: AnyRecord?) throws(AppError) {
        if case let lost = entry.write.valuesNotKept(in: answer), !lost.isEmpty { throw .partlySaved(lost) }
        self.init(answer?.withAbsentAsEmpty)
    }
}

extension SyncedCollection {
    /// Takes an entry out because the server has it, as `saved`.
    package func confirm(_ entry: OutboxEntry, savedAs answer: AnyRecord) throws(AppError) {
        let saved = answer.withAbsentAsEmpty
        try outbox.finish(entry, savedAs: saved)
        // Where a record can change and keep its version, the answer would be taken for an old one that was replayed.
        let stored = saved.version == entry.write.base.version ? try copy.confirmedRecord(withID: saved.id) : nil
        if stored?.isSameVersion(as: entry.write.base) == true {
            try copy.overwrite(.upsert(saved))
        } else {
            try copy.apply([.upsert(saved)])
        }
        if entry.write.isCreate { try outbox.noteSaved(entry.write.base.id, as: saved.identity, in: schema.name) }
        try outbox.rebaseWrites(after: entry, onto: saved)
    }
}
