public import StrataDomain

/// One change that the user made, with the record as they saw it when they made it.
public struct Write: Equatable, Sendable {
    /// What else must be remembered for as long as a write waits.
    public struct Notes: Equatable, Sendable {
        /// The fields whose new value was worked out from the old one, as by `+=`.
        public var computedFields: Set<String> = []
        /// The fields of tags that were changed by `+=` or `-=`. They merge with other people's changes, as sets do.
        public var adjustedTags: Set<String> = []
        /// For a delete: the ids of the records that referred to its target when it was queued, by collection.
        public var referrers: [String: [String]] = [:]
        /// For a delete: the title of each record that its target referred to, by `referentKey`.
        public var referentTitles: [String: String] = [:]
        /// Set for a create that the server has accepted again and again, without saying which record it made.
        public var isSavedWithoutID = false
        /// When each record that it refers to was created, by `referentKey`.
        public var referents: [String: Timestamp] = [:]
        /// Values as they were typed, by the name of a field that this build lacks or gives another type.
        public var stranded: [String: String] = [:]
        /// The name of the `RecordAction` that an edit is sent as.
        public var action: String?
        /// Its row in an imported file.
        public var row: Int?
        /// For a create, the time of the server's last change that was known here.
        public var newestKnown: Timestamp?

        /// Notes with nothing to remember.
        public init() {}
    }

    /// The record as the user saw it. For a create, it is the new record itself.
    public var base: AnyRecord
    /// Whether it adds a record.
    public let isCreate: Bool
    /// Stored with the write while it is in the outbox.
    public var notes = Notes()
    private var edited: FieldValues?

    /// The record has a local id and version 0.
    public static func create(_ record: AnyRecord) -> Write { Write(base: record, isCreate: true) }
    /// `mine` has every field. Only those that differ from the base are written.
    public static func edit(_ base: AnyRecord, to mine: FieldValues) -> Write {
        Write(base: base, isCreate: false, edited: mine)
    }
    /// It conflicts if someone has changed the record since `base`.
    public static func delete(_ base: AnyRecord) -> Write { Write(base: base, isCreate: false) }

    /// A create of a record with these values, under a new local id and with this machine's time.
    public static func creating(_ fields: FieldValues) -> Write {
        let now = Timestamp.now
        return .create(
            AnyRecord(
                id: AnyRecord.localPrefix + uniqueID(), fields: fields, version: 0, createdAt: now, updatedAt: now))
    }

    /// The values that the user wants. Nil for a delete.
    public var mine: FieldValues? {
        get { isCreate ? base.fields : edited }
        set { if isCreate { base.fields = newValue ?? base.fields } else { edited = newValue } }
    }

    /// Whether it removes its record.
    public var isDelete: Bool { !isCreate && edited == nil }
    /// Whether it is an edit, even one that changes nothing.
    public var isEdit: Bool { edited != nil }
    /// Whether it is an edit with no field to send.
    public var changesNothing: Bool { isEdit && writtenFields.isEmpty }

    /// A record that is added again after a conflict is no action any more.
    public var action: String? { isEdit ? notes.action : nil }

    /// The fields that are sent.
    public var writtenFields: [FieldInfo] {
        guard let mine else { return [] }
        return mine.schema.editableFields.filter { mine[$0] != .unknown && (isCreate || mine[$0] != base.fields[$0]) }
    }

    /// The references that are sent.
    var writtenReferences: [(field: FieldInfo, target: CollectionName, id: String)] {
        (mine?.references ?? []).filter {
            !$0.field.isReadOnly && (isCreate || !base.fields[$0.field].ids.contains($0.id))
        }
    }

    /// `values` with this write's changes on top, or with those to some fields only. In a list that merges, it adds
    /// and removes only what the write did.
    public func applied(to values: FieldValues, only fields: [FieldInfo]? = nil) -> FieldValues {
        guard let mine else { return values }
        var result = values
        for field in fields ?? writtenFields {
            result[field] = mine[field]
            guard merges(field), !isCreate, values[field] != .unknown, values[field] != base.fields[field] else {
                continue
            }
            let (before, after) = (Set(base.fields[field].ids), Set(mine[field].ids))
            let kept = values[field].ids.filter { after.contains($0) || !before.contains($0) }
            let present = before.union(kept)
            let merged = kept + mine[field].ids.filter { !present.contains($0) }
            result[field] = merged.isEmpty ? field.cleared : field.kind.value(list: merged)
        }
        return result
    }

    /// Whether this write adds and removes members of the field's list, where any other write replaces the value.
    package func merges(_ field: FieldInfo) -> Bool { field.isSet || notes.adjustedTags.contains(field.name) }

    static func referentKey(_ id: String, in collection: CollectionName) -> String { collection.plural + " " + id }

    /// The record that one of its references meant when the write was made.
    func referent(_ id: String, in collection: CollectionName) -> RecordIdentity {
        RecordIdentity(id, createdAt: notes.referents[Self.referentKey(id, in: collection)])
    }

    /// The fields that this write and `theirs` have both changed, to different values. Two people who each add one
    /// reach the same value, and that clashes too.
    public func clashes(with theirs: AnyRecord) -> [FieldInfo] {
        writtenFields.filter {
            !merges($0) && theirs.fields[$0].isKnownToDiffer(from: base.fields[$0])
                && (theirs.fields[$0] != mine?[$0] || notes.computedFields.contains($0.name))
        }
    }

    /// Whether `record` has every value that this write sets.
    package func isShown(in record: AnyRecord) -> Bool { applied(to: record.fields) == record.fields }

    /// The values that the server passed over, by its answer. It may trim or round one, so a value counts as passed
    /// over only if its key is absent or the field is as it was.
    public func valuesNotKept(in answer: AnyRecord?) -> [FieldError] {
        guard let mine, let saved = answer?.withAbsentAsEmpty.fields else { return [] }
        return writtenFields.compactMap { field in
            guard saved[field] != mine[field], case let sent = mine.text(of: field) else { return nil }
            let before = isCreate || base.fields[field] == .unknown ? field.defaultValue : base.fields[field]
            let isAbsent = answer?.fields[field] == .unknown
            guard mine[field] != before, isAbsent || saved[field] == before,
                saved.text(of: field).trimmed != sent.trimmed
            else { return nil }
            return located(FieldError(field.name, .notKept(sent)))
        }
    }

    /// Says which write an error is about, for where there are many.
    package func located(_ error: FieldError) -> FieldError {
        var error = error
        error.row = notes.row
        error.record = base.title
        return error
    }

    /// Why it cannot be sent by this build, if it cannot.
    public var misfit: AppError? {
        guard !notes.stranded.isEmpty else { return nil }
        return .invalidInput(notes.stranded.sorted(by: <).map { FieldError($0, .input(.noLongerFits($1))) })
    }

    /// The rules that keeping both this edit and `theirs` would break, whichever is taken to come first.
    func breaches(with theirs: AnyRecord) -> [FieldError] {
        guard isEdit, let mine else { return [] }
        let check = base.schema.check
        let merged = applied(to: theirs.fields)
        let theirOwn = check(base.fields, theirs.fields).map(\.field)
        return check(theirs.fields, merged) + check(mine, merged).filter { !theirOwn.contains($0.field) }
    }

    /// Whether a conflict is about a write that left no trace: it never arrived, or someone has reversed it since.
    package func isLostOrUndone(_ theirs: AnyRecord?) -> Bool {
        isCreate ? theirs == nil : isEdit && theirs?.isSameVersion(as: base) == true
    }

    /// Whether applying it twice does more than applying it once, as with an action or a `+=`.
    package var isCumulative: Bool { action != nil || !notes.computedFields.isEmpty }

    /// The error for when someone else got to the record first. `theirs` is nil when they deleted it.
    public func conflict(with theirs: AnyRecord?) -> AppError {
        if isLostOrUndone(theirs) { return .conflict(.lostOrDeleted(title: base.title)) }
        guard let theirs else { return .conflict(.deletedElsewhere(title: base.title)) }
        var fields = clashes(with: theirs)
        let broken = fields.isEmpty ? breaches(with: theirs) : []
        // Where no one field clashes, it takes both sides' changes to explain the conflict.
        if fields.isEmpty {
            let involved = writtenFields + theirs.fields.fields(differingFrom: base.fields)
            fields = base.schema.fields.filter { involved.contains($0) || broken.map(\.field).contains($0.name) }
        }
        let shown = fields.map { field in
            var clash = FieldClash(
                field: field.name, base: base.fields.shownText(of: field), mine: mine?.shownText(of: field),
                theirs: theirs.fields.shownText(of: field), brokenRule: broken.first { $0.field == field.name }?.reason,
                isComputed: notes.computedFields.contains(field.name))
            clash.refersTo = field.target?.plural
            return clash
        }
        return .conflict(.changedElsewhere(title: base.title, shown))
    }
}

/// How a write ended, when it did not end in an error.
public struct WriteResult<Fields: Equatable & Sendable>: Equatable, Sendable {
    /// The record as it is now. Nil after a delete.
    public let record: Record<Fields>?
    /// Whether it was saved, queued or not needed.
    public let status: WriteStatus
    /// The write that was asked for, where a use case has made one.
    public var write: Write?

    /// By default, a write that the server has.
    public init(_ record: Record<Fields>?, _ status: WriteStatus = .saved) {
        self.record = record
        self.status = status
    }
}

/// Where a write stands that did not fail.
public enum WriteStatus: Equatable, Sendable {
    /// The server has it.
    case saved
    /// It is on disk and has not left. `reason` is what kept it, unless the user chose to work offline.
    case queued(entry: Int, reason: AppError?)
    /// There was nothing to write.
    case unchanged
}
