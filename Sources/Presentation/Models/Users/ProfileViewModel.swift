public import Domain
import Observation

/// The user's own profile, and the form that edits it. A nil field of the draft is left as it is.
@Observable
public final class ProfileViewModel: FormViewModel<Snapshot<User>> {
    public var name: String?
    public var bio: String?
    private let useCase: any UserUseCase

    public init(_ useCase: any UserUseCase) { self.useCase = useCase }

    override var draftErrors: [FieldError] { useCase.errors(name: name, bio: bio) }

    /// Does nothing during a submit, whose answer is the latest profile.
    public func load() async {
        if !isSubmitting { await load(showing: useCase.cachedProfile(), useCase.profile) }
    }

    public func submit() async {
        await submitOnce { () async throws(AppError) in
            let saved = try await useCase.editProfile(name: name, bio: bio)
            name = nil
            bio = nil
            return Snapshot(saved)
        }
    }
}
