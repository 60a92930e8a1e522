public import Domain
import Observation

/// The form that adds, edits or deletes a record. It bases each write on what the user was shown.
@Observable
public final class RecordFormViewModel<Fields: RecordFields>: FormViewModel<WriteResult<Fields>> {
    /// The fields as they are typed. One that is absent is left as it is.
    public var draft: RecordInput = [:]
    /// Nil for a new record.
    public private(set) var id: String?
    private let useCase: any RecordUseCase<Fields>
    private let shown: ShownRecords

    public init(_ useCase: any RecordUseCase<Fields>, shown: ShownRecords = ShownRecords()) {
        self.useCase = useCase
        self.shown = shown
    }

    /// Begins a new record or, with an id, an edit of that one.
    public func start(id: String? = nil) {
        self.id = id
        draft = [:]
        show(.idle)
    }

    /// Begins an edit of a record that is in view.
    public func start(editing record: Record<Fields>) {
        shown.note(record.erased)
        start(id: record.id)
    }

    override var draftErrors: [FieldError] {
        id != nil && base == nil
            ? Fields.schema.errors(inEdit: draft) : Fields.schema.apply(draft, to: base?.erased.fields).errors
    }

    public func submit() async {
        await write { base async throws(AppError) in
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
        await submitOnce { () async throws(AppError) in
            do throws(AppError) {
                let result = try await work(base)
                base = result.record
                // From here on the form edits what it has added, so one more submit cannot add it again.
                id = result.record?.id ?? id
                base = result.record
                return result
            } catch {
                await updateBase(after: error)
                throw error
            }
        }
    }

    private var base: Record<Fields>? {
        get { id.flatMap { shown[$0, in: Fields.collection] }.map(Record.init) }
        set { if let id { shown[id, in: Fields.collection] = newValue?.erased } }
    }

    private func updateBase(after error: AppError) async {
        guard let id else { return }
        switch error {
        // The message shows their version, so the next write is based on it.
        case .conflict(.changedElsewhere):
            var theirs = useCase.cachedRecord(withID: id)?.value
            if theirs == nil {
                theirs = await Trail.$current.withValue(nil) { try? await useCase.baseForWrite(to: id) }
            }
            base = theirs ?? base
        case .conflict(.deletedElsewhere), .outcomeUnknown: base = nil
        default: break
        }
    }
}
