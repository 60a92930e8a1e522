/// The three-way merge. It decides what happens to a write when someone else has changed the record first.
public enum Merge: Equatable, Sendable {
    /// The server already has what the user wanted.
    case nothingLeft
    /// The same change, based on the server's version.
    case rebased(Write)
    case conflict

    /// Whose values win a conflict: the user's, or the server's.
    public enum Side: String, CaseIterable, Sendable {
        case mine, theirs
    }

    /// Merges a write with the server's record. `theirs` is nil if the record has been deleted.
    public init(_ write: Write, theirs: AnyRecord?) {
        switch (write.mine, theirs) {
        case _ where write.isCreate:
            self = .rebased(write)
        case (_?, nil):
            self = .conflict
        case (_?, let theirs?):
            let obeysRules =
                write.isShown(in: theirs)
                || write.breaches(with: theirs, of: theirs.schema.brokenFields, field: \.self).isEmpty
            let canMerge = write.clashes(with: theirs).isEmpty && obeysRules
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

    /// Settles a conflict for one side. With either side, the user's fields that did not clash are kept if the schema's
    /// rules allow that. The result is still a conflict if the rules forbid the user's side.
    public init(resolving write: Write, theirs: AnyRecord?, for side: Side) {
        switch (write.mine, theirs, side) {
        case _ where write.isCreate: self = side == .mine ? .rebased(write) : .nothingLeft
        case (_?, let theirs?, .mine): self = Merge(applying: write.writtenFields, of: write, to: theirs)
        // No field clashes, so the question was whether someone had reversed the whole edit. None of it is kept.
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
            self =
                theirs.schema.brokenFields(from: theirs.fields, to: merged).isEmpty
                ? .rebased(.edit(theirs, to: merged)) : .conflict
        }
    }
}

extension Write {
    /// The fields that both this write and `theirs` have changed, to different values. A calculated field clashes even
    /// if the values are equal: when two people each add 1, they reach the same value.
    public func clashes(with theirs: AnyRecord) -> [FieldInfo] {
        writtenFields.filter {
            !merges($0) && theirs.fields[$0].isKnownToDiffer(from: base.fields[$0])
                && (theirs.fields[$0] != mine?[$0] || notes.computedFields.contains($0.name))
                && mergedParts(of: $0, with: theirs.fields[$0])?.hasClash != false
        }
    }

    /// The rules that would be broken by keeping both this edit and `theirs`, in either order.
    /// - Parameters:
    ///   - check: Finds the rules that a change from one set of values to another breaks.
    ///   - field: The name of the field that a broken rule is about.
    package func breaches<Breach>(
        with theirs: AnyRecord, of check: (FieldValues, FieldValues) -> [Breach], field: (Breach) -> String
    ) -> [Breach] {
        guard isEdit, let mine else { return [] }
        let merged = applied(to: theirs.fields)
        let theirOwn = check(base.fields, theirs.fields).map(field)
        return check(theirs.fields, merged) + check(mine, merged).filter { !theirOwn.contains(field($0)) }
    }

    /// Whether a conflict is about a write that left no trace: it never arrived, or someone has reversed it since.
    package func isLostOrUndone(_ theirs: AnyRecord?) -> Bool {
        isCreate ? theirs == nil : isEdit && theirs?.isSameVersion(as: base) == true
    }
}
