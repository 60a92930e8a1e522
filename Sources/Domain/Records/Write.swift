/// One change that the user made, with the record as they saw it when they made it.
public enum Write: Equatable, Sendable {
    /// The record has a local id and version 0.
    case create(AnyRecord)
    case edit(AnyRecord, to: FieldValues)
    case delete(AnyRecord)

    public static func creating(_ fields: FieldValues) -> Write {
        let now = Timestamp.now
        return .create(
            AnyRecord(
                id: AnyRecord.localPrefix + uniqueID(), fields: fields, version: 0, createdAt: now, updatedAt: now))
    }

    public var base: AnyRecord {
        switch self {
        case .create(let record), .edit(let record, _), .delete(let record): record
        }
    }

    /// The values that the user wants. Nil for a delete.
    public var mine: FieldValues? {
        switch self {
        case .create(let record): record.fields
        case .edit(_, let fields): fields
        case .delete: nil
        }
    }

    public var isCreate: Bool { if case .create = self { true } else { false } }
    public var isDelete: Bool { mine == nil }
    public var changesNothing: Bool { !isCreate && !isDelete && writtenFields.isEmpty }

    /// The fields that are sent.
    public var writtenFields: [FieldInfo] {
        guard let mine else { return [] }
        return mine.schema.fields.filter { mine[$0] != .unknown && (isCreate || mine[$0] != base.fields[$0]) }
    }

    /// The fields that this write and `theirs` have both changed, to different values.
    public func clashes(with theirs: AnyRecord) -> [FieldInfo] {
        writtenFields.filter {
            theirs.fields[$0].isKnownToDiffer(from: base.fields[$0]) && theirs.fields[$0] != mine?[$0]
        }
    }

    /// The rules that keeping both this edit and `theirs` would break, whichever is taken to come first.
    func breaches(with theirs: AnyRecord) -> [FieldError] {
        guard case .edit(let base, let mine) = self else { return [] }
        let check = base.schema.check
        let merged = theirs.fields.taking(writtenFields, from: mine)
        let theirOwn = check(base.fields, theirs.fields).map(\.field)
        return check(theirs.fields, merged) + check(mine, merged).filter { !theirOwn.contains($0.field) }
    }

    /// The error for when someone else got to the record first. `theirs` is nil when they deleted it.
    public func conflict(with theirs: AnyRecord?) -> AppError {
        if isCreate, theirs == nil { return .conflict(.lostOrDeleted(title: base.title)) }
        guard let theirs else { return .conflict(.deletedElsewhere(title: base.title)) }
        var fields = clashes(with: theirs)
        let broken = fields.isEmpty ? breaches(with: theirs) : []
        // Where no one field clashes, it takes both sides' changes to explain the conflict.
        if fields.isEmpty {
            let involved = writtenFields + theirs.fields.fields(differingFrom: base.fields)
            fields = base.schema.fields.filter { involved.contains($0) || broken.map(\.field).contains($0.name) }
        }
        let shown = fields.map { field in
            FieldClash(
                field: field.name, base: base.fields.text(of: field), mine: mine?.text(of: field),
                theirs: theirs.fields.text(of: field), brokenRule: broken.first { $0.field == field.name }?.reason)
        }
        return .conflict(.changedElsewhere(title: base.title, shown))
    }
}

/// How a write ended, when it did not end in an error.
public struct WriteResult<Fields: Equatable & Sendable>: Equatable, Sendable {
    /// The record as it is now. Nil after a delete.
    public let record: Record<Fields>?
    public let status: WriteStatus
    /// The write that was asked for, where a use case has made one.
    public var write: Write?

    public init(_ record: Record<Fields>?, _ status: WriteStatus = .saved) {
        self.record = record
        self.status = status
    }
}

public enum WriteStatus: Equatable, Sendable {
    /// The server has it.
    case saved
    /// It is on disk and has not left. `reason` is what kept it, unless the user chose to work offline.
    case queued(entry: Int, reason: AppError?)
    /// There was nothing to write.
    case unchanged
}
