extension Write {
    /// The conflict to report when another user has changed the record first. `theirs` is nil if they deleted it.
    public func conflict(with theirs: AnyRecord?) -> AppError {
        if isLostOrUndone(theirs) { return .engine(.lostOrDeleted(title: base.title)) }
        if notes.resultAlreadyOnServer { return .engine(.resultAlreadyOnServer(title: base.title)) }
        guard let theirs else { return .conflict(.deletedElsewhere(title: base.title)) }
        var fields = clashes(with: theirs)
        let broken = fields.isEmpty ? breaches(with: theirs, of: theirs.schema.check, field: \.field) : []
        // If no single field clashes, explain the conflict with the changes of both sides and the fields of any broken
        // rule.
        if fields.isEmpty {
            let involved = writtenFields + theirs.fields.fields(differingFrom: base.fields)
            fields = base.schema.fields.filter { involved.contains($0) || broken.map(\.field).contains($0.name) }
        }
        let shown = fields.map { field in
            var clash = FieldClash(
                field: field.name, base: base.fields.shownText(of: field), mine: mine?.shownText(of: field),
                theirs: theirs.fields.shownText(of: field))
            clash.facts = ClashFacts(
                refersTo: field.target?.plural, brokenRule: broken.first { $0.field == field.name }?.reason,
                isComputed: notes.computedFields.contains(field.name))
            return clash
        }
        return .conflict(.changedElsewhere(title: base.title, shown))
    }
}
