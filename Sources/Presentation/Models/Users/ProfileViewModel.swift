import Observation
public import StrataDomain

/// The view model that shows and edits the user's own profile. A nil `name` or `bio` leaves that field unchanged.
@Observable
public final class ProfileViewModel: FormViewModel<Snapshot<User>> {
    /// The new name that the user typed. The property is reset to nil after a successful save.
    public var name: String?
    /// The new bio that the user typed. The property is reset to nil after a successful save.
    public var bio: String?
    private let useCase: any UserUseCase

    public init(_ useCase: any UserUseCase) { self.useCase = useCase }

    public override var draftErrors: [FieldError] { useCase.errors(name: name, bio: bio) }

    /// Loads the profile. Does nothing during a submit, because the submit returns the latest profile.
    public func load() async {
        if !isSubmitting { await load(showing: useCase.cachedProfile(), useCase.profile) }
    }

    /// Saves the fields that are not nil. The saved profile becomes the content.
    public func submit() async {
        await submitOnce { [name, bio] () async throws(AppError) in
            let saved = try await useCase.editProfile(name: name, bio: bio)
            // Keep anything that the user typed during the save.
            if self.name == name { self.name = nil }
            if self.bio == bio { self.bio = nil }
            return Snapshot(saved)
        }
    }
}
