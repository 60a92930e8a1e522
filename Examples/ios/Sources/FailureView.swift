import Observation
import StrataDomain
import StrataPresentation
import SwiftUI

/// A button that helps the user to recover from a failure.
typealias Remedy = (title: String, action: @MainActor () async -> Void)

/// The actions that only the root screen can take after a failure.
@MainActor @Observable
final class Remedies {
    let signIn: () -> Void
    let addOn: (Recovery) -> Remedy?

    init(signIn: @escaping () -> Void, addOn: @escaping (Recovery) -> Remedy?) {
        self.signIn = signIn
        self.addOn = addOn
    }
}

/// A failure, with a button for its `Recovery`. The shell turns the same recovery into advice.
struct FailureView: View {
    @Environment(Remedies.self) private var remedies: Remedies?
    @Environment(\.dismiss) private var dismiss
    @State private var showsDetails = false
    private let message: UserMessage
    private let retry: @MainActor () async -> Void

    init(_ message: UserMessage, retry: @escaping @MainActor () async -> Void) {
        self.message = message
        self.retry = retry
    }

    var body: some View {
        Text(message.text).foregroundStyle(.red)
        ForEach(message.details, id: \.field) { Text("\($0.field): \($0.text)") }
        if showsDetails { Text(message.error.summary) }
        Button(button.title) { Task { await button.action() } }
    }

    /// The switch has no `default`, so a new `Recovery` does not compile until it has a button.
    private var button: Remedy {
        let showDetails: Remedy = ("Show Details", { showsDetails = true })
        return switch message.recovery {
        case .retry, .allowMoreTime, .checkConnection, .goOnline, .freeSpace, .unlockKeyring, .correctInput:
            ("Try Again", retry)
        case .reviewLatest: ("I Have Seen That; Try Again", retry)
        // The sign-in screen has no remedies, and there it means another attempt.
        case .signIn: ("Sign In", { if let remedies { remedies.signIn() } else { await retry() } })
        case .lookUp, .checkBeforeRepeating, .removeReferences, .addAgain: ("Go Back", { dismiss() })
        case .addOn:
            remedies?.addOn(message.recovery) ?? showDetails
        case .checkAddress, .checkServer, .trustAuthority, .checkPinnedKey, .useEncryption, .askAdministrator,
            .checkFile,
            .moveFileAside, .upgrade, .showDetails:
            showDetails
        }
    }
}
