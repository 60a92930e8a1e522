/// One change that the user has made, together with the record as they saw it at that time.
public struct Write: Equatable, Sendable {
    /// Extra facts that are stored with a write while it is in the outbox.
    public struct Notes: Equatable, Sendable {
        /// The fields whose new value was calculated from the old value, as by `+=`.
        public var computedFields: Set<String> = []
        /// The ordered lists to which the write only adds, or from which it only removes. They merge as sets do.
        public var adjustedTags: Set<String> = []
        /// For a delete: the ids of the records that referred to its target when it was queued, by collection.
        public var referrers: [String: [String]] = [:]
        /// For a delete: the title of each record that its target referred to, by `referentKey`.
        public var referentTitles: [String: String] = [:]
        /// Set for a create that the server has accepted twice without saying which record it made.
        public var isSavedWithoutID = false
        /// Set for an unknown create that is parked even though the server has idempotency keys.
        package var needsUser = false
        /// Set on a conflict that this write may itself have caused, in an attempt whose reply was lost.
        package var resultAlreadyOnServer = false
        /// When each record that the write refers to was created, by `referentKey`.
        public var referents: [String: Timestamp] = [:]
        /// Values that an earlier build queued for a field that is now gone or has another type, as text, by field name.
        public var mismatchedValues: [String: String] = [:]
        /// The name of the server's route for this edit, if the edit is not sent in the usual way.
        public var action: String?
        /// The write's position in the caller's input, such as a row of a file. Errors repeat it.
        public var row: Int?
        /// For a create: the server's time of the newest change that the stored copy had when the create was queued.
        public var newestKnown: Timestamp?

        /// Creates empty notes.
        public init() {}
    }

    /// The record as the user saw it. For a create, it is the new record.
    public var base: AnyRecord
    /// Whether the write adds a record.
    public let isCreate: Bool
    /// Extra facts that are stored with the write.
    public var notes = Notes()
    private var edited: FieldValues?

    /// A create. The record must have a local id and version 0.
    public static func create(_ record: AnyRecord) -> Write { Write(base: record, isCreate: true) }

    /// An edit. `mine` has every field, but only the fields that differ from `base` are written.
    public static func edit(_ base: AnyRecord, to mine: FieldValues) -> Write {
        Write(base: base, isCreate: false, edited: mine)
    }

    /// A delete. It is a conflict if someone has changed the record since `base`.
    public static func delete(_ base: AnyRecord) -> Write { Write(base: base, isCreate: false) }

    /// A create of a record with these values, a new local id, and this machine's time.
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

    /// Whether the write removes its record.
    public var isDelete: Bool { !isCreate && edited == nil }
    /// Whether the write is an edit, even an edit that changes nothing.
    public var isEdit: Bool { edited != nil }
    /// Whether the write is an edit with no field to send.
    public var changesNothing: Bool { isEdit && writtenFields.isEmpty }
    /// The edit's action. Resolving a conflict can turn an edit into a create, which has no action.
    public var action: String? { isEdit ? notes.action : nil }
    /// Whether applying the write twice does more than applying it once, as with an action or a `+=`.
    package var isCumulative: Bool { action != nil || !notes.computedFields.isEmpty }

    /// The fields that are sent.
    public var writtenFields: [FieldInfo] {
        guard let mine else { return [] }
        return mine.schema.editableFields.filter { mine[$0] != .unknown && (isCreate || mine[$0] != base.fields[$0]) }
    }

    /// The references that are sent.
    package var writtenReferences: [(field: FieldInfo, target: CollectionName, id: String)] {
        (mine?.references ?? []).filter {
            !$0.field.isReadOnly && (isCreate || !base.fields[$0.field].ids.contains($0.id))
        }
    }

    /// Applies the write's changes to `values`, or only its changes to some fields. In a list that merges, it adds and
    /// removes only the members that the write added and removed.
    public func applied(to values: FieldValues, only fields: [FieldInfo]? = nil) -> FieldValues {
        guard let mine else { return values }
        var result = values
        for field in fields ?? writtenFields {
            result[field] = mergedParts(of: field, with: values[field])?.value ?? mine[field]
            guard merges(field), !isCreate, values[field] != .unknown, values[field] != base.fields[field] else {
                continue
            }
            let (before, after) = (Set(base.fields[field].ids), Set(mine[field].ids))
            let kept = values[field].ids.filter { after.contains($0) || !before.contains($0) }
            let present = before.union(kept)
            let merged = kept + mine[field].ids.filter { !present.contains($0) }
            result[field] = merged.isEmpty ? field.cleared : field.value(list: merged)
        }
        return result
    }

    /// Whether the write adds and removes members of the field's list, instead of replacing the whole value.
    package func merges(_ field: FieldInfo) -> Bool { field.isSet || notes.adjustedTags.contains(field.name) }

    /// Merges this edit with another change to the same field. Nil if there is no other change, or if the field's values
    /// have no parts.
    func mergedParts(of field: FieldInfo, with theirs: FieldValue) -> MergedValue? {
        guard isEdit, let mergeParts = field.mergeParts, let mine, theirs != base.fields[field] else { return nil }
        return mergeParts(base.fields[field], mine[field], theirs)
    }

    /// Whether `record` has every value that the write sets.
    package func isShown(in record: AnyRecord) -> Bool { applied(to: record.fields) == record.fields }

    package static func referentKey(_ id: String, in collection: CollectionName) -> String {
        collection.plural + " " + id
    }

    /// The record that one of the write's references meant when the write was made.
    package func referent(_ id: String, in collection: CollectionName) -> RecordIdentity {
        RecordIdentity(id, createdAt: notes.referents[Self.referentKey(id, in: collection)])
    }

    /// Stores which record a reference means.
    mutating func remember(_ referent: RecordIdentity, in collection: CollectionName) {
        if let createdAt = referent.createdAt {
            notes.referents[Self.referentKey(referent.id, in: collection)] = createdAt
        }
    }

    /// The fields whose values the server ignored, according to its reply. A server may trim or round a value. So a value
    /// counts as ignored only if its JSON key is absent, or if the field still has its old value.
    package func ignoredFields(in reply: AnyRecord?) -> [(field: FieldInfo, sent: String)] {
        guard let mine, let saved = reply?.withAbsentAsEmpty.fields else { return [] }
        return writtenFields.compactMap { field in
            guard saved[field] != mine[field], case let sent = mine.text(of: field) else { return nil }
            let before = isCreate || base.fields[field] == .unknown ? field.defaultValue : base.fields[field]
            let isAbsent = reply?.fields[field] == .unknown
            guard mine[field] != before, isAbsent || saved[field] == before,
                saved.text(of: field).trimmed != sent.trimmed
            else { return nil }
            return (field, sent)
        }
    }

    /// `ignoredFields`, as problems to report.
    package func ignoredValues(in reply: AnyRecord?) -> [FieldProblem] {
        ignoredFields(in: reply).map { located(FieldProblem($0.name, .ignored($1))) }
    }

    /// Adds this write's row and title to a problem, for a report about many writes.
    func located(_ problem: FieldProblem) -> FieldProblem {
        var problem = problem
        problem.row = notes.row
        problem.record = base.title
        return problem
    }

    /// Why this build cannot send the write. Nil unless the write has `mismatchedValues`.
    public var schemaMismatch: SyncError? {
        guard !notes.mismatchedValues.isEmpty else { return nil }
        return .invalidValues(notes.mismatchedValues.sorted(by: <).map { FieldProblem($0, .noLongerFits($1)) })
    }
}

extension Write {
    /// One write that has the effect of a create or an edit and the edits after it. Each field keeps the base value that
    /// its first writer saw.
    public init(joining writes: [Write]) {
        var base = writes[0].base
        var mine = base.fields
        var written: [FieldInfo] = []
        var notes = writes[0].notes
        for write in writes {
            let newlyWritten = write.writtenFields.filter { !written.contains($0) }
            base.fields = base.fields.taking(newlyWritten, from: write.base.fields)
            mine = write.applied(to: mine.taking(newlyWritten, from: write.base.fields))
            // An ordered list merges only if every write to it merges.
            for field in write.writtenFields where field.isOrderedList {
                let merges =
                    write.merges(field) && (!written.contains(field) || notes.adjustedTags.contains(field.name))
                if merges { notes.adjustedTags.insert(field.name) } else { notes.adjustedTags.remove(field.name) }
            }
            written += newlyWritten
            notes.computedFields.formUnion(write.notes.computedFields)
            notes.referents.merge(write.notes.referents) { $1 }
            // A mismatched value is settled when its field gets a new value, or when another field gets this value.
            let entered = write.writtenFields.map { (name: $0.name, text: mine.text(of: $0)) }
            notes.mismatchedValues = notes.mismatchedValues.filter { name, text in
                !entered.contains { $0.name == name || $0.text == text && base.schema.field(name) == nil }
            }
            notes.mismatchedValues.merge(write.notes.mismatchedValues) { $1 }
        }
        if writes[0].isCreate { base.fields = mine }
        self = writes[0].isCreate ? .create(base) : .edit(base, to: mine)
        self.notes = notes
    }
}
