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

    public func load() async { await load(showing: useCase.cachedProfile(), useCase.profile) }

    public func submit() async {
        await submitOnce { () async throws(AppError) in Snapshot(try await useCase.editProfile(name: name, bio: bio)) }
    }
}
