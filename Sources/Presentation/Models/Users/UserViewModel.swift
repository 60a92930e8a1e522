public import Domain

/// One profile: the user's own, or another's.
public final class UserViewModel: ViewModel<Snapshot<User>> {
    private let useCase: any UserUseCase

    public init(_ useCase: any UserUseCase) { self.useCase = useCase }

    public func showUser(withID id: String) async {
        await load { _ async throws(AppError) in Snapshot(try await useCase.user(withID: id)) }
    }

    public func showProfile(_ policy: OfflinePolicy) async {
        await load { preview async throws(AppError) in try await useCase.profile(policy, preview: preview) }
    }

    public func editProfile(name: String?, bio: String?) async {
        await load { _ async throws(AppError) in Snapshot(try await useCase.editProfile(name: name, bio: bio)) }
    }
}
