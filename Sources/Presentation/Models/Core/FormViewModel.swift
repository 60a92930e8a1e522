import Observation
public import StrataDomain

/// The base class for forms. The class provides an error message for each field, and ignores a second submit while the
/// first one is running.
@Observable
open class FormViewModel<Outcome: Sendable>: ViewModel<Outcome> {
    /// True while `submitOnce` runs its work.
    public private(set) var isSubmitting = false

    /// The validation errors of the current input. Each form overrides this property.
    open var draftErrors: [FieldError] { [] }
    /// Whether the error in `state` belongs to the current input. False if the form has been opened for another record since
    /// the failed submit.
    open var isFailureAboutDraft: Bool { true }
    /// Whether a submit would be ignored.
    open var isLocked: Bool { isSubmitting }

    /// The message to show next to each field. These are the validation errors of the current input or, if it has none,
    /// the field errors from the last submit.
    public var errors: [String: String] {
        guard draftErrors.isEmpty, isFailureAboutDraft, case .invalidInput(let refused) = state.failure?.error else {
            return draftErrors.byField
        }
        return refused.byField
    }

    /// Whether the input is valid and the form is not locked. Use this property to enable a submit button.
    public var canSubmit: Bool { draftErrors.isEmpty && !isLocked }

    /// Runs `work` and puts its result in `state`. Does nothing if the form is locked.
    public func submitOnce(file: String = #fileID, line: Int = #line, _ work: () async throws(AppError) -> Outcome)
        async
    {
        guard !isLocked else { return }
        isSubmitting = true
        await load(file: file, line: line, work)
        isSubmitting = false
    }
}
