import StrataDomain
import StrataPresentation
import SwiftUI

struct ProfileScreen: View {
    @State private var profile: ProfileViewModel
    @State private var leaving = ViewModel<Bool>()
    private let account: any AccountUseCase
    private let onSignOut: () -> Void

    init(_ users: any UserUseCase, account: any AccountUseCase, onSignOut: @escaping () -> Void) {
        _profile = State(initialValue: ProfileViewModel(users))
        self.account = account
        self.onSignOut = onSignOut
    }

    var body: some View {
        Form {
            if let user = profile.state.content?.value {
                TextField("Name", text: Binding(get: { profile.name ?? user.name }, set: { profile.name = $0 }))
                TextField("Bio", text: Binding(get: { profile.bio ?? user.bio ?? "" }, set: { profile.bio = $0 }))
                Button("Save") { Task { await profile.submit() } }.disabled(!profile.canSubmit)
            }
            if let failure = profile.state.failure {
                FailureView(failure) {
                    if profile.name ?? profile.bio == nil { await profile.load() } else { await profile.submit() }
                }
            }
            Button("Sign Out") { Task { await signOut() } }
            if let failure = leaving.state.failure { FailureView(failure, retry: signOut) }
        }
        .navigationTitle("Profile")
        .task { await profile.load() }
    }

    private func signOut() async {
        await leaving.load { () async throws(AppError) in try await account.logout() }
        if case .loaded = leaving.state { onSignOut() }
    }
}
