/// The three-way merge: what becomes of a write when someone else got to the record first.
public enum Merge: Equatable, Sendable {
    /// The server already has what the user wanted.
    case nothingLeft
    /// The same intent, based on their version.
    case rebased(Write)
    case conflict

    /// Whose values win a conflict: the user's, or those on the server.
    public enum Side: String, CaseIterable, Sendable {
        case mine, theirs
    }

    /// `theirs` is nil when they deleted the record.
    public init(_ write: Write, theirs: AnyRecord?) {
        switch (write.mine, theirs) {
        case _ where write.isCreate:
            self = .rebased(write)
        case (_?, nil):
            self = .conflict
        case (_?, let theirs?):
            let canMerge =
                write.clashes(with: theirs).isEmpty
                && (write.isShown(in: theirs) || write.breaches(with: theirs).isEmpty)
            self = canMerge ? Merge(applying: write.writtenFields, of: write, to: theirs) : .conflict
        case (nil, nil):
            self = .nothingLeft
        case (nil, let theirs?):
            let base = write.base
            let isUntouched =
                theirs.fields.fields(differingFrom: base.fields).isEmpty && theirs.imageLocation == base.imageLocation
            self = isUntouched ? .rebased(.delete(theirs)) : .conflict
        }
    }

    /// Settles a conflict for one side. Either way, the user's fields that did not clash are kept, if the collection's
    /// rules allow. It stays a conflict if those rules forbid the user's side.
    public init(resolving write: Write, theirs: AnyRecord?, for side: Side) {
        switch (write.mine, theirs, side) {
        case _ where write.isCreate: self = side == .mine ? .rebased(write) : .nothingLeft
        case (_?, let theirs?, .mine):
            self = Merge(applying: write.writtenFields, of: write, to: theirs)
        // Such a conflict is about whether someone has taken the edit back, so none of it is kept.
        case (_?, _?, .theirs) where Merge(write, theirs: theirs) != .conflict: self = .nothingLeft
        case (_?, let theirs?, .theirs):
            let clashes = write.clashes(with: theirs)
            let kept = write.writtenFields.filter { field in
                !clashes.contains(field) && Merge(applying: [field], of: write, to: theirs) != .conflict
            }
            let merge = Merge(applying: kept, of: write, to: theirs)
            self = merge == .conflict ? .nothingLeft : merge
        case (let mine?, nil, .mine): self = .rebased(.creating(mine))
        case (nil, let theirs?, .mine): self = .rebased(.delete(theirs))
        case (_, _, .theirs), (nil, nil, .mine): self = .nothingLeft
        }
    }

    private init(applying fields: [FieldInfo], of write: Write, to theirs: AnyRecord) {
        let merged = write.applied(to: theirs.fields, only: fields)
        if merged == theirs.fields {
            self = .nothingLeft
        } else {
            self = theirs.schema.check(theirs.fields, merged).isEmpty ? .rebased(.edit(theirs, to: merged)) : .conflict
        }
    }
}

extension Write {
    /// One write that does what a create or an edit and the edits after it do. Each field keeps the base that its
    /// first writer saw.
    public init(joining writes: [Write]) {
        var base = writes[0].base
        var mine = base.fields
        var written: [FieldInfo] = []
        var notes = writes[0].notes
        for write in writes {
            base.fields = base.fields.taking(
                write.writtenFields.filter { !written.contains($0) }, from: write.base.fields)
            mine = write.applied(
                to: mine.taking(write.writtenFields.filter { !written.contains($0) }, from: write.base.fields))
            // Tags merge only if every write to them was a `+=` or a `-=`.
            for field in write.writtenFields where field.kind == .tags {
                let merges =
                    write.merges(field) && (!written.contains(field) || notes.adjustedTags.contains(field.name))
                if merges { notes.adjustedTags.insert(field.name) } else { notes.adjustedTags.remove(field.name) }
            }
            written += write.writtenFields
            notes.computedFields.formUnion(write.notes.computedFields)
            notes.referents.merge(write.notes.referents) { $1 }
            // A stranded value is settled when its field is typed anew, or when it is typed into another.
            let typed = write.writtenFields.map { (name: $0.name, text: mine.text(of: $0)) }
            notes.stranded = notes.stranded.filter { name, text in
                !typed.contains { $0.name == name || $0.text == text && base.schema.field(name) == nil }
            }
            notes.stranded.merge(write.notes.stranded) { $1 }
        }
        if writes[0].isCreate { base.fields = mine }
        self = writes[0].isCreate ? .create(base) : .edit(base, to: mine)
        self.notes = notes
    }
}
