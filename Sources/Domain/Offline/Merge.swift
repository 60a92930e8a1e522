/// The three-way merge: what becomes of a write when someone else got to the item first.
public enum Merge: Equatable, Sendable {
    /// The server already has what the user wanted.
    case nothingLeft
    /// The same intent, based on their version.
    case rebased(Write)
    case conflict

    /// `theirs` is nil when they deleted the item.
    public init(_ write: Write, theirs: Item?) {
        switch (write, theirs) {
        case (.create, _):
            self = .rebased(write)
        case (.edit, nil):
            self = .conflict
        case (.edit(let base, let mine), let theirs?):
            let clashes = Merge.clashes(base: base.fields, mine: mine, theirs: theirs.fields)
            self = clashes.isEmpty ? Merge(applying: write.writtenFields, of: mine, to: theirs) : .conflict
        case (.delete, nil):
            self = .nothingLeft
        case (.delete(let base), let theirs?):
            let isUntouched = theirs.fields == base.fields && theirs.pictureLocation == base.pictureLocation
            self = isUntouched ? .rebased(.delete(theirs)) : .conflict
        }
    }

    /// Settles a conflict for one side. Either way, the user's fields that did not clash are kept.
    public init(resolving write: Write, theirs: Item?, for side: Side) {
        switch (write, theirs, side) {
        case (.edit(let base, let mine), let theirs?, _):
            let lost = side == .mine ? [] : Merge.clashes(base: base.fields, mine: mine, theirs: theirs.fields)
            self = Merge(applying: write.writtenFields.filter { !lost.contains($0) }, of: mine, to: theirs)
        case (.edit(_, let mine), nil, .mine): self = .rebased(.creating(mine))
        case (.delete, let theirs?, .mine): self = .rebased(.delete(theirs))
        case (.create, _, .mine): self = .rebased(write)
        case (_, _, .theirs), (.delete, nil, .mine): self = .nothingLeft
        }
    }

    public enum Side: String, CaseIterable, Sendable {
        case mine, theirs
    }

    /// The fields that both sides changed, to different values.
    public static func clashes(base: ItemFields, mine: ItemFields, theirs: ItemFields) -> [ItemField] {
        ItemField.allCases.filter { mine[$0] != base[$0] && theirs[$0] != base[$0] && mine[$0] != theirs[$0] }
    }

    private init(applying fields: [ItemField], of mine: ItemFields, to theirs: Item) {
        let merged = theirs.fields.taking(fields, from: mine)
        self = merged == theirs.fields ? .nothingLeft : .rebased(.edit(theirs, to: merged))
    }
}
