import Domain

/// What every form shares: errors by field, and a submit that runs once however often it is asked for.
public class FormViewModel<Outcome: Sendable>: Loader<Outcome> {
    /// What is wrong with the draft as it stands. Each form overrides it.
    var draftErrors: [FieldError] { [] }

    /// The text to show beside each field: what is wrong with the draft, or else what the last submit was told.
    public var errors: [String: String] {
        guard draftErrors.isEmpty, case .invalidInput(let refused) = state.failure?.error else {
            return draftErrors.byField
        }
        return refused.byField
    }

    public var canSubmit: Bool { draftErrors.isEmpty && !state.isLoading }

    /// Does nothing while an earlier submit is under way.
    func submitOnce(_ work: () async throws(AppError) -> Outcome) async {
        guard !state.isLoading else { return }
        await load(work)
    }
}
