public import EngineDomain
import Observation
public import StrataDomain
public import StrataPresentation

/// The form that adds, edits or deletes a record. It bases each write on what the user was shown.
@Observable
public final class RecordFormViewModel<Fields: RecordFields>: FormViewModel<WriteResult<Fields>> {
    /// The user's input. A field's input is removed after it has been saved.
    public var draft: Draft<Fields> {
        get {
            var draft = Draft<Fields>(input)
            if let base { draft.base = Fields(values: base.fields) }
            return draft
        }
        set { input = newValue.input }
    }
    private var input: RecordInput = [:]
    /// The id of the record being edited, or nil for a new record. After an add it is the new record's id, so that
    /// another submit cannot add the record again.
    public private(set) var id: String?
    /// The input of a write that failed after the form had switched to another record. `state` has its failure.
    public private(set) var earlierDraft: RecordInput?
    private let useCase: any RecordUseCase<Fields>
    private let shown: ShownRecords
    /// Lets a finished write check whether the form now shows another record.
    @ObservationIgnored private var timesStarted = 0

    /// Starts as the form for a new record. Pass the same `ShownRecords` in which the screens record what they show.
    public init(_ useCase: any RecordUseCase<Fields>, shown: ShownRecords = ShownRecords()) {
        self.useCase = useCase
        self.shown = shown
    }

    /// Starts a new record or, with an id, an edit of that record.
    public func start(id: String? = nil) {
        self.id = id
        input = [:]
        timesStarted += 1
        earlierDraft = nil
        // Keep the state during a running write, so that the write can still report its result.
        if !isSubmitting { setState(.idle) }
    }

    /// Starts an edit of a record that is on the screen.
    public func start(editing record: Record<Fields>) {
        shown.note(record.erased)
        start(id: record.id)
    }

    /// The record that an edit will be based on: the version that was shown or, if none was, the current version.
    public func loadBase() async throws(AppError) -> AnyRecord {
        if let base { return base }
        let record = try await useCase.baseForWrite(to: id ?? "").erased
        shown[id ?? "", in: Fields.collection] = record
        return record
    }

    public override var draftErrors: [FieldError] {
        id != nil && base == nil
            ? Fields.schema.errors(inEdit: input) : Fields.schema.apply(input, to: base?.fields).errors
    }

    /// The error message to show beside one field, if it has one.
    public func error(for path: PartialKeyPath<Fields>) -> String? { errors[Fields.field(at: path).name] }

    /// True during a submit. Also true after an add that was partly saved or may have been saved, because submitting it
    /// again could create a duplicate.
    public override var isLocked: Bool {
        switch state.failure?.error {
        case .outcomeUnknown, .partlySaved: isSubmitting || id == nil && isFailureAboutDraft
        default: isSubmitting
        }
    }

    public override var isFailureAboutDraft: Bool { earlierDraft == nil }

    /// Adds a record from the draft or, if `id` is set, edits that record. Does nothing while the form is locked.
    public func submit() async {
        await write { [id, draft = input] base async throws(AppError) in
            guard let id else { return try await useCase.add(draft) }
            return try await useCase.edit(id, shown: base, draft)
        }
    }

    /// Deletes the record if `confirm` returns true. `confirm` receives exactly the version that would be deleted.
    public func delete(confirm: (Record<Fields>) async -> Bool) async {
        guard let id else { return }
        await write { base async throws(AppError) in
            let record = if let base { base } else { try await useCase.baseForWrite(to: id) }
            if await confirm(record) { return try await useCase.delete(record) }
            if Task.isCancelled { throw .cancelled }
            return WriteResult(record, .unchanged)
        }
    }

    /// Runs a custom write to the record, such as one with its own use case, and then updates the record in
    /// `ShownRecords`.
    public func write(_ work: (_ shown: Record<Fields>?) async throws(AppError) -> WriteResult<Fields>) async {
        let timesStarted = timesStarted
        await submitOnce { [id, draft = input, base] () async throws(AppError) in
            earlierDraft = nil
            do throws(AppError) {
                let result = try await work(base.map(Record.init))
                let seen = result.record.map { asSeen($0.erased, before: base, typed: draft) }
                // Store it under both ids, because a local id changes when the record is sent.
                for case let id? in [id, seen?.id] { shown[id, in: Fields.collection] = seen }
                if timesStarted == self.timesStarted {
                    self.id = seen?.id ?? id
                    input = input.filter { draft[$0.key] != $0.value }
                }
                return result
            } catch {
                if timesStarted != self.timesStarted { earlierDraft = draft }
                if let id {
                    shown[id, in: Fields.collection] = await asSeen(id, after: error, before: base, typed: draft)
                }
                throw error
            }
        }
        // The form now shows another record, so it must not show this write's result.
        if timesStarted != self.timesStarted, state.failure == nil { setState(.idle) }
    }

    private var base: AnyRecord? { id.flatMap { shown[$0, in: Fields.collection] } }

    /// The saved record as the user knows it. A merge may have added another user's changes to other fields, and those
    /// are left out because the user has not seen them.
    private func asSeen(_ saved: AnyRecord, before: AnyRecord?, typed: RecordInput) -> AnyRecord {
        guard let before, !typed.isEmpty else { return saved }
        let unseen = saved.fields.fields(differingFrom: before.fields).filter {
            typed[$0.name] ?? typed[$0.name + "+"] ?? typed[$0.name + "-"] == nil && $0.target == nil
        }
        var seen = saved
        seen.fields = saved.fields.taking(unseen, from: before.fields)
        seen.version = unseen.isEmpty ? saved.version : before.version
        return seen
    }

    private func asSeen(_ id: String, after error: AppError, before: AnyRecord?, typed: RecordInput) async -> AnyRecord?
    {
        switch error {
        // The error message shows the other user's version, so the next write is based on that version.
        case _ where error.isAboutAPicture, .conflict(.changedElsewhere), .partlySaved:
            if let theirs = useCase.cachedRecord(withID: id) { return theirs.value.erased }
            return await Trail.$current.withValue(nil) { try? await useCase.baseForWrite(to: id) }?.erased ?? before
        case .conflict(.deletedElsewhere): return nil
        // The write may have been saved, so base the next write on its values.
        case .outcomeUnknown:
            guard var pending = before else { return nil }
            pending.fields = Fields.schema.apply(typed, to: pending.fields).values
            pending.isPending = true
            return pending
        default: return before
        }
    }
}

extension AppError {
    fileprivate var isAboutAPicture: Bool { if case .pictureMayHaveChanged = engineError { true } else { false } }
}
