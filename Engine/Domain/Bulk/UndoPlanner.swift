/// Calculates the writes that undo one command. An *unknown write* here is a write that was sent but not confirmed, so
/// the server may or may not have saved it.
struct UndoPlanner {
    private let command: LoggedCommand
    private let entries: ClosedRange<Int>
    private let engine: SyncEngine
    /// False after the unknown writes have been sent again. A write that is still unknown then stays undecided.
    private let mayResend: Bool
    private var outbox: any Outbox { engine.outbox }

    init(_ command: LoggedCommand, engine: SyncEngine, mayResend: Bool = true) {
        self.mayResend = mayResend
        self.command = command
        self.engine = engine
        entries = command.entries ?? 0...0
    }

    /// The one collection that the command wrote to. Nil if none of its writes can have reached the server.
    func collectionWritten() throws -> LocalCollection? {
        var name: CollectionName?
        try outbox.forEachEntry(among: entries) { if $0.state == .unknown { name = $0.collection } }
        for number in entries where name == nil { name = try sentWrite(number)?.write.base.schema.name }
        return try name.map { name in try engine.collection(name.plural) }
    }

    /// Calls `body` with each reversing write, and the identity of the record that the original write changed.
    func plan(on freshness: Freshness, _ body: (Write, RecordIdentity) throws -> Void) throws -> UndoPlan {
        var plan = UndoPlan(command: command, freshness: freshness)
        let foundSaved = try addEntriesInOutbox(to: &plan)
        guard let collection = try collectionWritten() else { return plan }
        let unreadable = Set(try collection.copy.unreadableRows().map(\.id))
        let inUse = try idsInUse(in: collection)
        // Records that can refer to each other must be undone in reverse order. Other records are undone in the
        // original order, so that they keep their order in lists.
        let isReversed = collection.schema.fields.contains { $0.target == collection.schema.name }
        var errors = RecordErrors()
        for index in 0..<entries.count {
            try Jobs(engine).reportChecked(index, of: entries.count)
            let number = isReversed ? entries.upperBound - index : entries.lowerBound + index
            guard let sent = try sentWrite(number) ?? foundSaved[number] else { continue }
            // A write in `foundSaved` is still in the outbox, so the visible record would include that write. Read the
            // server's version instead.
            let current =
                try foundSaved[number] == nil
                ? collection.visibleRecord(sent.record) : collection.confirmedRecord(sent.record)
            if unreadable.contains(sent.record.id) || current == nil && unreadable.contains(nil) {
                try collection.copy.requireRecords { $0 == sent.record.id }
            }
            let (reverse, leftAlone) = sent.reversed(on: current, isInUse: inUse.contains(sent.record.id))
            if let leftAlone { plan.add(leftAlone) }
            guard let reverse, !reverse.changesNothing else { continue }
            var reversal = try Reversal(reverse, of: sent.write, engine: engine)
            try reversal.leaveOutWhatCannotGoBack()
            errors.add(reversal.errors, of: reverse.base)
            for left in reversal.leftAlone { plan.add(left) }
            guard reversal.isPossible else { continue }
            for loss in reversal.losses { plan.add(loss) }
            plan.writes.add(reversal.write)
            try body(reversal.write, sent.record)
        }
        if plan.count == 0 {
            if let entry = plan.undecided.min() { throw AppError.outcomeUnknown(cause: nil, entry: entry) }
            try errors.throwIfAny()
        }
        if plan.writes.sample.contains(where: \.isCreate) { plan.otherFields = try collection.copy.state().otherFields }
        return plan
    }

    /// Decides what happens to each of the command's entries that is still in the outbox.
    /// - Returns: The unknown writes that are visible on the server, by entry number.
    private func addEntriesInOutbox(to plan: inout UndoPlan) throws -> [Int: SentWrite] {
        var foundSaved: [Int: SentWrite] = [:]
        try outbox.forEachEntry(among: entries) { entry in
            let write = ownPart(of: entry.write)
            guard entry.state == .unknown else { return plan.discarded.add(write) }
            switch try plan.source == .server ? fate(ofUnknown: entry) : .undecided {
            case .resend:
                plan.unsettled.add(write)
                plan.toResend.insert(entry.number)
            case .saved:
                foundSaved[entry.number] = SentWrite(write: write, record: entry.write.base.identity, checksum: nil)
                plan.foundSaved.insert(entry.number)
            case .giveUp: plan.givenUp.add(write)
            case .undecided: plan.undecided.insert(entry.number)
            }
        }
        return foundSaved
    }

    private enum Fate { case resend, saved, giveUp, undecided }

    /// Sending a write again makes exactly the change that the user wants to undo. So only a write that can be reversed
    /// completely is sent again. For any other write, the freshly synced copy shows whether it was saved.
    private func fate(ofUnknown entry: OutboxEntry) throws -> Fate {
        let write = entry.write
        if !engine.store.isParked(entry), try Reversal.isFullyReversible(for: write, engine: engine) {
            return mayResend ? .resend : .undecided
        }
        if write.isCreate {
            // The record has no server id to look up, and only the user can say whether a similar record is theirs.
            guard engine.store.isDoubtfulCreate(entry) else { return .undecided }
            return try engine.store.likelyMatches(for: entry).isEmpty ? .giveUp : .undecided
        }
        let collection = try engine.collection(entry.collection.plural)
        try collection.copy.requireRecords { $0 == write.base.id }
        let current = try collection.confirmedRecord(write.base.identity)
        if Merge(write, theirs: current) == .nothingLeft { return .saved }
        // A changed field may be the result of this write or of another user's write. Only a sync can tell which.
        let changed = current?.fields.fields(differingFrom: write.base.fields) ?? []
        return write.writtenFields.contains(where: changed.contains) ? .undecided : .giveUp
    }

    private func sentWrite(_ number: Int) throws -> SentWrite? {
        guard var sent = try engine.commands.sentWrite(number) else { return nil }
        sent.write = ownPart(of: sent.write)
        return sent
    }

    /// The part of an entry's write that this command made. A correction shares its entry with the write that it
    /// corrected, so only the correcting edit is returned.
    private func ownPart(of write: Write) -> Write {
        if case .correction(let edit, _) = command { edit } else { write }
    }

    /// The ids of the records that the command added, and that other records now refer to.
    private func idsInUse(in collection: LocalCollection) throws -> Set<String> {
        guard !engine.store.referrers(to: collection).isEmpty else { return [] }
        // A correction is an edit, even if it corrected a create, so it added no record.
        if case .correction = command { return [] }
        return try engine.store.idsInUse(among: try engine.commands.idsAdded(by: entries), of: collection)
    }
}

extension SentWrite {
    /// Returns the write that reverses this write. Anything that someone has changed since is left out of that write,
    /// and is reported in `leftAlone`.
    fileprivate func reversed(on current: AnyRecord?, isInUse: Bool) -> (write: Write?, leftAlone: UndoPlan.LeftAlone?)
    {
        let old = write.base
        let isUntouched = current?.checksum == checksum
        switch (write.mine, current) {
        case (nil, nil): return (.creating(old.fields), nil)
        case (nil, _?): return (nil, nil)
        case (_?, nil):
            return (nil, write.isCreate ? nil : UndoPlan.LeftAlone(title: old.title, fields: [], isDeleted: true))
        case (_?, let current?) where write.isCreate:
            guard !isUntouched || isInUse else { return (.delete(current), nil) }
            return (nil, UndoPlan.LeftAlone(title: current.title, fields: [], isInUse: isInUse))
        case (let mine?, let current?):
            let changed = write.writtenFields.filter { old.fields[$0].isKnownToDiffer(from: current.fields[$0]) }
            let theirs = isUntouched ? [] : changed.filter { !write.merges($0) && current.fields[$0] != mine[$0] }
            var saved = old
            saved.fields = mine
            var opposite = Write.edit(saved, to: old.fields)
            opposite.notes.adjustedTags = write.notes.adjustedTags
            return (
                .edit(current, to: opposite.applied(to: current.fields, only: changed.filter { !theirs.contains($0) })),
                theirs.isEmpty ? nil : UndoPlan.LeftAlone(title: current.title, fields: theirs.map(\.name))
            )
        }
    }
}
