import StrataDomain
import StrataPresentation
import SwiftUI

struct LoginScreen: View {
    @State private var form: LoginViewModel
    private let onSignIn: () -> Void

    init(_ login: any LoginUseCase, onSignIn: @escaping () -> Void) {
        _form = State(initialValue: LoginViewModel(login))
        self.onSignIn = onSignIn
    }

    var body: some View {
        Form {
            TextField(form.needsEmail ? "Email" : "Username", text: $form.name).textInputAutocapitalization(.never)
                .autocorrectionDisabled()
            SecureField(
                "Password", text: Binding(get: { form.password.revealed }, set: { form.password = Password($0) }))
            Button("Sign In") { Task { await submit() } }.disabled(!form.canSubmit)
            if let failure = form.state.failure { FailureView(failure, retry: submit) }
        }
    }

    private func submit() async {
        await form.submit()
        if case .loaded = form.state { onSignIn() }
    }
}
