public import EngineDomain
import Observation
public import StrataDomain
public import StrataPresentation

/// The form that adds, edits or deletes a record. It bases each write on what the user was shown.
@Observable
public final class RecordFormViewModel<Fields: RecordFields>: FormViewModel<WriteResult<Fields>> {
    /// What has been saved is taken out.
    public var draft: Draft<Fields> {
        get {
            var draft = Draft<Fields>(input)
            if let base { draft.base = Fields(values: base.fields) }
            return draft
        }
        set { input = newValue.input }
    }
    private var input: RecordInput = [:]
    /// Nil for a new record. After an add it is that record's, so one more submit cannot add it again.
    public private(set) var id: String?
    /// The draft of a write that failed after the form had moved on to another record. The state has its failure.
    public private(set) var earlierDraft: RecordInput?
    private let useCase: any RecordUseCase<Fields>
    private let shown: ShownRecords
    /// Tells a write that ends whether the form has moved on to another record meanwhile.
    @ObservationIgnored private var timesStarted = 0

    /// Begins as the form for a new record. Give it the `shown` in which the screens note what they draw.
    public init(_ useCase: any RecordUseCase<Fields>, shown: ShownRecords = ShownRecords()) {
        self.useCase = useCase
        self.shown = shown
    }

    /// Begins a new record or, with an id, an edit of that one.
    public func start(id: String? = nil) {
        self.id = id
        input = [:]
        timesStarted += 1
        earlierDraft = nil
        // A write that is under way must still be able to say how it has ended.
        if !isSubmitting { setState(.idle) }
    }

    /// Begins an edit of a record that is in view.
    public func start(editing record: Record<Fields>) {
        shown.note(record.erased)
        start(id: record.id)
    }

    /// The record that an edit will be based on: as it was shown or, if it was not, as it is now.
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

    /// The text to show beside one field.
    public func error(for path: PartialKeyPath<Fields>) -> String? { errors[Fields.field(at: path).name] }

    /// An add that was saved in part, or may have been saved, is not submitted again, since that could double it.
    public override var isLocked: Bool {
        switch state.failure?.error {
        case .outcomeUnknown, .partlySaved: isSubmitting || id == nil && isFailureAboutDraft
        default: isSubmitting
        }
    }

    public override var isFailureAboutDraft: Bool { earlierDraft == nil }

    /// Adds a record from the draft or, with an `id`, edits that one. It does nothing while the form is locked.
    public func submit() async {
        await write { [id, draft = input] base async throws(AppError) in
            guard let id else { return try await useCase.add(draft) }
            return try await useCase.edit(id, shown: base, draft)
        }
    }

    /// `confirm` is asked with the very record that would be deleted.
    public func delete(confirm: (Record<Fields>) async -> Bool) async {
        guard let id else { return }
        await write { base async throws(AppError) in
            let record = if let base { base } else { try await useCase.baseForWrite(to: id) }
            if await confirm(record) { return try await useCase.delete(record) }
            if Task.isCancelled { throw .cancelled }
            return WriteResult(record, .unchanged)
        }
    }

    /// Makes any write to the record, such as one with a use case of its own, and notes what the user has seen after it.
    public func write(_ work: (_ shown: Record<Fields>?) async throws(AppError) -> WriteResult<Fields>) async {
        let timesStarted = timesStarted
        await submitOnce { [id, draft = input, base] () async throws(AppError) in
            earlierDraft = nil
            do throws(AppError) {
                let result = try await work(base.map(Record.init))
                let seen = result.record.map { asSeen($0.erased, before: base, typed: draft) }
                // Under both ids, since a local one changes when the record is sent.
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
        // The record that was saved is not the one that the form is about now.
        if timesStarted != self.timesStarted, state.failure == nil { setState(.idle) }
    }

    private var base: AnyRecord? { id.flatMap { shown[$0, in: Fields.collection] } }

    /// A merge may have brought in someone else's changes to other fields, which the user has not seen.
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
        // The message shows their version, so the next write is based on it.
        case _ where error.isAboutAPicture, .conflict(.changedElsewhere), .partlySaved:
            if let theirs = useCase.cachedRecord(withID: id) { return theirs.value.erased }
            return await Trail.$current.withValue(nil) { try? await useCase.baseForWrite(to: id) }?.erased ?? before
        case .conflict(.deletedElsewhere): return nil
        // The next write builds on this one.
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
