import Observation
public import StrataDomain

/// The user's own profile, and the form that edits it. A nil field of the draft is left as it is.
@Observable
public final class ProfileViewModel: FormViewModel<Snapshot<User>> {
    /// The new name, as it is typed. It is nil again once it has been saved.
    public var name: String?
    /// The new bio, as it is typed. It is nil again once it has been saved.
    public var bio: String?
    private let useCase: any UserUseCase

    /// Loads nothing until `load` is called.
    public init(_ useCase: any UserUseCase) { self.useCase = useCase }

    public override var draftErrors: [FieldError] { useCase.errors(name: name, bio: bio) }

    /// Does nothing during a submit, whose answer is the latest profile.
    public func load() async {
        if !isSubmitting { await load(showing: useCase.cachedProfile(), useCase.profile) }
    }

    /// Saves the fields that are not nil. The saved profile becomes the content.
    public func submit() async {
        await submitOnce { [name, bio] () async throws(AppError) in
            let saved = try await useCase.editProfile(name: name, bio: bio)
            // What was typed during the save stays.
            if self.name == name { self.name = nil }
            if self.bio == bio { self.bio = nil }
            return Snapshot(saved)
        }
    }
}
