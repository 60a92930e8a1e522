import StrataDomain
import StrataPresentation
import SwiftUI

/// Shows the sign-in or the tabs. Use cases belong to an account, so it asks for them again after each sign-in.
struct RootScreen: View {
    private let makeServices: Services.Make
    @State private var services: Services?
    @State private var failure: UserMessage?
    @State private var isSigningIn = false

    init(_ makeServices: @escaping Services.Make) {
        self.makeServices = makeServices
    }

    var body: some View {
        VStack {
            if let failure {
                FailureView(failure) { reload() }
            } else if let services, services.accountID == nil || isSigningIn {
                LoginScreen(services.login, onSignIn: reload)
                if isSigningIn { Button("Cancel") { isSigningIn = false } }
            } else if let services {
                tabs(services).id(services.accountID)
            } else {
                ProgressView()
            }
        }
        .task { reload() }
    }

    private func tabs(_ services: Services) -> some View {
        // The bar is above the tabs. As an inset around them, it would cover each navigation title.
        VStack {
            if let statusBar = services.statusBar { statusBar }
            TabView {
                NavigationStack { ItemListScreen(services.items) }
                    .tabItem { Label("Items", systemImage: "list.bullet") }
                NavigationStack { ProfileScreen(services.users, account: services.account, onSignOut: reload) }
                    .tabItem { Label("Profile", systemImage: "person") }
            }
        }
        .environment(Remedies(signIn: { isSigningIn = true }, addOn: services.addOnRemedy))
    }

    private func reload() {
        isSigningIn = false
        do {
            services = try makeServices()
            failure = nil
        } catch {
            failure = UserMessage(error as? AppError ?? .cancelled)
        }
    }
}
