/// A write that reverses an earlier write, reduced to the changes that are still possible.
struct Reversal {
    private(set) var write: Write
    private(set) var leftAlone: [UndoPlan.LeftAlone] = []
    private(set) var losses: [UndoPlan.Loss] = []
    /// Why some changes cannot be reversed. `undo` throws these errors if it can reverse nothing at all.
    private(set) var errors: [FieldError] = []
    /// False if nothing of the write is left to send.
    private(set) var isPossible = true
    private let original: Write
    private let engine: SyncEngine

    init(_ reverse: Write, of original: Write, engine: SyncEngine) throws {
        var reverse = reverse
        reverse.notes.referents = original.notes.referents
        reverse.notes.adjustedTags = original.notes.adjustedTags
        write = try engine.store.followingSuccessors(reverse)
        self.original = original
        self.engine = engine
    }

    /// Whether `undo` could remove every effect of this write. A delete does not qualify, because the restored record
    /// gets a new id. An action does not qualify, because it may do more on the server than change the fields.
    static func isFullyReversible(for write: Write, engine: SyncEngine) throws -> Bool {
        guard let mine = write.mine, write.action == nil else { return false }
        guard write.isEdit else { return true }
        guard write.writtenFields.allSatisfy({ write.base.fields[$0] != .unknown }) else { return false }
        var saved = write.base
        saved.fields = mine
        var reversal = try Reversal(.edit(saved, to: write.base.fields), of: write, engine: engine)
        try reversal.leaveOutWhatCannotGoBack()
        return reversal.leftAlone.isEmpty && reversal.losses.isEmpty
    }

    mutating func leaveOutWhatCannotGoBack() throws {
        try leaveOutLostReferences()
        if write.isEdit { leaveOutForbiddenChanges() }
        if write.isCreate { listLossesOfDelete() }
        if write.changesNothing { isPossible = false }
    }

    private var title: String { write.base.title }

    private mutating func leaveOutLostReferences() throws {
        for (field, target, id) in write.writtenReferences where try isGone(id, in: target) {
            let name = original.notes.referentTitles[Write.referentKey(id, in: target)] ?? id
            let others = write.mine?[field].ids.filter { $0 != id } ?? []
            if !others.isEmpty || (write.isCreate || field.isSet) && field.canBeEmpty && !field.isRequired {
                write.mine?[field] = others.isEmpty ? field.cleared : field.value(list: others)
                losses.append(UndoPlan.Loss(title: title, part: .reference(field: field.name, to: name)))
                continue
            }
            leftAlone.append(UndoPlan.LeftAlone(title: title, fields: [], lostReference: field.name))
            if write.isCreate {
                errors.append(FieldError(field.name, .input(.noSuchRecord(name))))
                isPossible = false
            } else {
                write.mine = write.mine?.taking([field], from: write.base.fields)
            }
        }
    }

    /// Whether a referenced record is known to be deleted. Always false for a record in the write's own collection,
    /// because the same `undo` may still restore that record.
    private func isGone(_ id: String, in target: CollectionName) throws -> Bool {
        let others = try engine.collection(target.plural)
        guard target != write.base.schema.name, try others.visibleRecord(write.referent(id, in: target)) == nil,
            try others.copy.state().isComplete
        else { return false }
        return try !others.copy.unreadableRows().contains { $0.id == nil || $0.id == id }
    }

    private mutating func leaveOutForbiddenChanges() {
        let (schema, current) = (write.base.schema, write.base.fields)
        guard let wanted = write.mine, case let broken = schema.check(current, wanted), !broken.isEmpty else { return }
        var forbidden = write.writtenFields.filter { broken.map(\.field).contains($0.name) }
        if !schema.check(current, wanted.taking(forbidden, from: current)).isEmpty { forbidden = write.writtenFields }
        write.mine = wanted.taking(forbidden, from: current)
        errors += broken
        leftAlone.append(UndoPlan.LeftAlone(title: title, fields: forbidden.map(\.name), isForbidden: true))
    }

    private mutating func listLossesOfDelete() {
        let values = original.base.fields
        for field in values.schema.fields where field.isReadOnly && ![.unknown, field.cleared].contains(values[field]) {
            losses.append(UndoPlan.Loss(title: title, part: .readOnlyValue(field: field.name)))
        }
        for name in engine.store.collections.map(\.schema.name) {
            guard let ids = original.notes.referrers[name.plural] else { continue }
            losses.append(UndoPlan.Loss(title: title, part: .referrers(name, count: ids.count)))
        }
    }
}
