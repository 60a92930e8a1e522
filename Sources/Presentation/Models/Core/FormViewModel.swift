import Observation
public import StrataDomain

/// What every form shares: errors by field, and a submit that runs once however often it is asked for.
@Observable
open class FormViewModel<Outcome: Sendable>: ViewModel<Outcome> {
    /// True while `submitOnce` runs its work.
    public private(set) var isSubmitting = false

    /// What is wrong with the draft as it stands. Each form overrides it.
    open var draftErrors: [FieldError] { [] }
    /// False where the form has moved on since the submit that failed.
    open var isFailureAboutDraft: Bool { true }
    /// Whether a submit would do nothing.
    open var isLocked: Bool { isSubmitting }

    /// The text to show beside each field: what is wrong with the draft, or else what the last submit was told.
    public var errors: [String: String] {
        guard draftErrors.isEmpty, isFailureAboutDraft, case .invalidInput(let refused) = state.failure?.error else {
            return draftErrors.byField
        }
        return refused.byField
    }

    /// Whether the draft has no errors and the form is not locked, as for enabling a button.
    public var canSubmit: Bool { draftErrors.isEmpty && !isLocked }

    /// Runs `work` as the form's load, unless the form is locked.
    public func submitOnce(file: String = #fileID, line: Int = #line, _ work: () async throws(AppError) -> Outcome)
        async
    {
        guard !isLocked else { return }
        isSubmitting = true
        await load(file: file, line: line, work)
        isSubmitting = false
    }
}
