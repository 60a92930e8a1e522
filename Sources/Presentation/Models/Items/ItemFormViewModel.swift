import Observation
public import StrataDomain

/// The view model for the form that adds, edits or deletes an item. The state's content is the item that was saved or
/// deleted.
@Observable
public final class ItemFormViewModel: FormViewModel<Item> {
    /// The user's input. The draft is cleared after a successful save.
    public var draft = ItemDraft()
    /// The item as the user last saw it, which an edit or a delete is based on. Nil for a new item.
    public private(set) var base: Item?
    /// The draft of a write that failed after the form had switched to another item. `state` contains the error.
    public private(set) var earlierDraft: ItemDraft?
    /// The idempotency key for adding the item, so that the item is saved only once even if the request is repeated.
    public private(set) var key = uniqueID()
    private let useCase: any ItemUseCase
    /// Lets a finished write check whether the form now shows another item.
    @ObservationIgnored private var timesStarted = 0

    public init(_ useCase: any ItemUseCase) { self.useCase = useCase }

    /// Resets the form, either to add a new item or to edit `item`.
    /// - Parameters:
    ///   - item: The item to edit, as the user saw it. Pass nil to add a new item.
    ///   - key: The idempotency key. To repeat an add that failed with `outcomeUnknown`, pass the key of that add.
    public func start(editing item: Item? = nil, key: String = uniqueID()) {
        base = item
        self.key = key
        timesStarted += 1
        draft = ItemDraft()
        earlierDraft = nil
        // Do not reset the state during a write, because the write must still be able to report its result.
        if !isSubmitting { setState(.idle) }
    }

    public override var draftErrors: [FieldError] { draft.applied(to: base?.fields).errors }
    public override var isFailureAboutDraft: Bool { earlierDraft == nil }

    /// The form is locked during a submit. After an add that was partly saved, or may have been saved, the form stays
    /// locked until `start` is called again.
    public override var isLocked: Bool {
        switch state.failure?.error {
        case .outcomeUnknown, .partlySaved: isSubmitting || base == nil && isFailureAboutDraft
        default: isSubmitting
        }
    }

    /// Saves the draft. After an add, the form edits the saved item, so submitting again cannot create a duplicate.
    public func submit() async {
        await write { [base, draft, key] () async throws(AppError) in
            guard let base else { return try await useCase.add(draft, key: key) }
            return try await useCase.edit(base, with: draft)
        }
    }

    /// Deletes `base`. Does nothing for a new item, or while the form is locked.
    public func delete() async {
        guard let base else { return }
        await write { () async throws(AppError) in
            try await useCase.delete(base)
            return base
        }
    }

    private func write(_ work: () async throws(AppError) -> Item) async {
        let started = timesStarted
        await submitOnce { [base, draft] () async throws(AppError) in
            earlierDraft = nil
            do throws(AppError) {
                let saved = try await work()
                if timesStarted == started { self.base = saved }
                // Keep anything that the user typed during the save.
                if timesStarted == started, self.draft == draft { self.draft = ItemDraft() }
                return saved
            } catch {
                let seen = await nextBase(after: error, base: base)
                if timesStarted == started { self.base = seen } else { earlierDraft = draft }
                throw error
            }
        }
        if timesStarted != started, state.failure == nil { setState(.idle) }
    }

    /// Returns the item to base the next write on. A conflict message shows the other user's values. If the message
    /// shows every change, the user has seen the latest item, so the next write may overwrite those values.
    private func nextBase(after error: AppError, base: Item?) async -> Item? {
        guard let base, case .conflict(.changedElsewhere(_, let clashes)) = error else { return base }
        let latest = await Trail.$current.withValue(nil) { try? await useCase.item(withID: base.id).value }
        guard let latest else { return base }
        let isAllShown = latest.fields.changes(from: base.fields).allSatisfy { change in
            clashes.contains { $0.field == change.field && $0.theirs == change.new }
        }
        return isAllShown ? latest : base
    }
}
