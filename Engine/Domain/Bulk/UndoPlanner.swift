import Domain

/// Works out the writes that take one command back.
struct UndoPlanner {
    private let command: LoggedCommand
    private let entries: ClosedRange<Int>
    private let engine: SyncEngine
    private var outbox: any Outbox { engine.outbox }

    init(_ command: LoggedCommand, engine: SyncEngine) {
        self.command = command
        self.engine = engine
        entries = command.entries ?? 0...0
    }

    /// A command writes to one collection. Nil if nothing of it can have reached the server.
    func collectionWritten() throws(AppError) -> SyncedCollection? {
        var name: CollectionName?
        try outbox.forEachEntry(among: entries) { if $0.state == .unknown { name = $0.collection } }
        for number in entries where name == nil { name = try sentWrite(number)?.write.base.schema.name }
        return try name.map { name throws(AppError) in try engine.collection(name.plural) }
    }

    /// Calls `body` with each new write, and the record that it is about.
    func plan(on basis: Basis, _ body: (Write, RecordIdentity) throws(AppError) -> Void) throws(AppError) -> UndoPlan {
        var plan = UndoPlan(command: command, basis: basis)
        try addUnsentWrites(to: &plan)
        guard let collection = try collectionWritten() else { return plan }
        let unreadable = Set(try collection.copy.unreadableRows().map(\.id))
        let inUse = try idsInUse(in: collection)
        // Records that refer to each other must go back in the opposite order. Others keep their order in lists.
        let isReversed = collection.schema.fields.contains { $0.target == collection.schema.name }
        var errors = RecordErrors()
        for index in 0..<entries.count {
            try engine.noteChecked(index, of: entries.count)
            guard let sent = try sentWrite(isReversed ? entries.upperBound - index : entries.lowerBound + index) else {
                continue
            }
            let current = try collection.visibleRecord(sent.record)
            if unreadable.contains(sent.record.id) || current == nil && unreadable.contains(nil) {
                try collection.copy.requireRecords { $0 == sent.record.id }
            }
            let (reverse, leftAlone) = sent.reversed(on: current, isInUse: inUse.contains(sent.record.id))
            if let leftAlone { plan.add(leftAlone) }
            guard var write = reverse, !write.changesNothing else { continue }
            write.notes.referents = sent.write.notes.referents
            let followed = try engine.followingSuccessors(write)
            if let field = try lostReference(in: followed) {
                plan.add(UndoPlan.LeftAlone(title: write.base.title, fields: [], lostReference: field))
                continue
            }
            if write.isEdit, let mine = write.mine {
                errors.add(collection.schema.check(write.base.fields, mine), of: write.base)
            }
            plan.writes.add(write)
            try body(followed, sent.record)
        }
        try errors.throwIfAny()
        if plan.writes.sample.contains(where: \.isCreate) { plan.otherFields = try collection.copy.state().otherFields }
        return plan
    }

    /// The field that would refer to a record which is known to be gone. One of the same collection may yet come back.
    private func lostReference(in write: Write) throws(AppError) -> String? {
        for (field, target, id) in write.writtenReferences where target != write.base.schema.name {
            let others = try engine.collection(target.plural)
            guard try others.visibleRecord(write.referent(id, in: target)) == nil, try others.copy.state().isComplete,
                try !others.copy.unreadableRows().contains(where: { $0.id == nil || $0.id == id })
            else { continue }
            return field.name
        }
        return nil
    }

    private func addUnsentWrites(to plan: inout UndoPlan) throws(AppError) {
        try outbox.forEachEntry(among: entries) { entry throws(AppError) in
            guard entry.state == .unknown else { return plan.discarded.add(ownPart(of: entry.write)) }
            guard plan.source == .server, !engine.isParked(entry) else {
                throw .outcomeUnknown(cause: nil, entry: entry.number)
            }
            plan.unsettled.add(ownPart(of: entry.write))
        }
    }

    private func sentWrite(_ number: Int) throws(AppError) -> SentWrite? {
        guard var sent = try outbox.sentWrite(number) else { return nil }
        sent.write = ownPart(of: sent.write)
        return sent
    }

    /// A correction shares its entry with the write that it corrected.
    private func ownPart(of write: Write) -> Write {
        if case .correction(let edit, _) = command { edit } else { write }
    }

    /// Among the records that the command added.
    private func idsInUse(in collection: SyncedCollection) throws(AppError) -> Set<String> {
        guard !engine.referrers(to: collection).isEmpty else { return [] }
        // A correction is an edit, whatever the write that it corrected.
        if case .correction = command { return [] }
        return try engine.idsInUse(among: try outbox.idsAdded(by: entries), of: collection)
    }
}

extension SentWrite {
    /// The write that takes this one back, as far as no one has changed the record since.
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
            let theirs = isUntouched ? [] : changed.filter { !$0.isSet && current.fields[$0] != mine[$0] }
            var saved = old
            saved.fields = mine
            let back = Write.edit(saved, to: old.fields).applied(
                to: current.fields, only: changed.filter { !theirs.contains($0) })
            return (
                .edit(current, to: back),
                theirs.isEmpty ? nil : UndoPlan.LeftAlone(title: current.title, fields: theirs.map(\.name))
            )
        }
    }
}

extension UndoPlan {
    fileprivate mutating func add(_ left: LeftAlone) {
        leftAloneCount += 1
        if leftAlone.count < PlannedWrites.sampleSize { leftAlone.append(left) }
    }
}
