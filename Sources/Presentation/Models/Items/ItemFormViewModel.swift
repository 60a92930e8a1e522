import Observation
public import StrataDomain

/// The form that adds, edits or deletes an item. Its content is the item that was saved or deleted.
@Observable
public final class ItemFormViewModel: FormViewModel<Item> {
    /// It is emptied once it has been saved.
    public var draft = ItemDraft()
    /// What an edit or a delete is based on: the item as the user last saw it. Nil for a new item.
    public private(set) var base: Item?
    /// The draft of a write that failed after the form had moved on to another item. The state has its failure.
    public private(set) var earlierDraft: ItemDraft?
    /// Tells this add from any other, so that it is saved only once however often it is sent.
    public private(set) var key = uniqueID()
    private let useCase: any ItemUseCase
    /// Tells a write that ends whether the form has moved on to another item meanwhile.
    @ObservationIgnored private var timesStarted = 0

    /// Begins as the empty form of a new item.
    public init(_ useCase: any ItemUseCase) { self.useCase = useCase }

    /// Begins a new item or, with one that the user has seen, an edit of it.
    /// - Parameter key: That of an add whose outcome is unknown, to send it again.
    public func start(editing item: Item? = nil, key: String = uniqueID()) {
        base = item
        self.key = key
        timesStarted += 1
        draft = ItemDraft()
        earlierDraft = nil
        // A write that is under way must still be able to say how it has ended.
        if !isSubmitting { setState(.idle) }
    }

    public override var draftErrors: [FieldError] { draft.applied(to: base?.fields).errors }
    public override var isFailureAboutDraft: Bool { earlierDraft == nil }

    /// An add that was saved in part, or may have been saved, is not submitted again until the form is started again.
    public override var isLocked: Bool {
        switch state.failure?.error {
        case .outcomeUnknown, .partlySaved: isSubmitting || base == nil && isFailureAboutDraft
        default: isSubmitting
        }
    }

    /// After an add the form is on the saved item, so one more submit cannot add it again.
    public func submit() async {
        await write { [base, draft, key] () async throws(AppError) in
            guard let base else { return try await useCase.add(draft, key: key) }
            return try await useCase.edit(base, with: draft)
        }
    }

    /// Deletes `base`. It does nothing for a new item, or while the form is locked.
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
                // What was typed during the save stays.
                if timesStarted == started, self.draft == draft { self.draft = ItemDraft() }
                return saved
            } catch {
                let seen = await seenItem(after: error, base: base)
                if timesStarted == started { self.base = seen } else { earlierDraft = draft }
                throw error
            }
        }
        if timesStarted != started, state.failure == nil { setState(.idle) }
    }

    /// A conflict's message shows the other side's values. The user has now seen those, and the next write may replace them.
    private func seenItem(after error: AppError, base: Item?) async -> Item? {
        guard let base, case .conflict(.changedElsewhere(_, let clashes)) = error else { return base }
        let latest = await Trail.$current.withValue(nil) { try? await useCase.item(withID: base.id).value }
        guard let latest else { return base }
        let isAllShown = latest.fields.changes(from: base.fields).allSatisfy { change in
            clashes.contains { $0.field == change.field && $0.theirs == change.new }
        }
        return isAllShown ? latest : base
    }
}
