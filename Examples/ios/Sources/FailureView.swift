import Observation
import StrataDomain
import StrataPresentation
import SwiftUI

/// What only the root can do about a failure.
@MainActor @Observable
final class Remedies {
    let signIn: () -> Void
    let sync: () async -> Void

    init(signIn: @escaping () -> Void, sync: @escaping () async -> Void) {
        self.signIn = signIn
        self.sync = sync
    }
}

/// A failure, with a button for its `Recovery`. The shell words the same recovery as a command.
struct FailureView: View {
    @Environment(Remedies.self) private var remedies: Remedies?
    @Environment(\.dismiss) private var dismiss
    @State private var showsDetails = false
    private let message: UserMessage
    private let retry: () async -> Void

    init(_ message: UserMessage, retry: @escaping () async -> Void) {
        self.message = message
        self.retry = retry
    }

    var body: some View {
        Text(message.text).foregroundStyle(.red)
        ForEach(message.details, id: \.field) { Text("\($0.field): \($0.text)") }
        if showsDetails { Text(message.error.summary) }
        Button(button.title) { Task { await button.action() } }
    }

    /// It has no default, so a new `Recovery` does not build until it has a button.
    private var button: (title: String, action: () async -> Void) {
        switch message.recovery {
        case .retry, .allowMoreTime, .checkConnection, .goOnline, .freeSpace, .unlockKeyring, .correctInput:
            ("Try Again", retry)
        case .reviewLatest: ("I Have Seen That; Try Again", retry)
        // The sign-in screen has no remedies, and there it means another attempt.
        case .signIn: ("Sign In", { if let remedies { remedies.signIn() } else { await retry() } })
        case .lookUp, .checkBeforeRepeating, .removeReferences: ("Go Back", { dismiss() })
        case .addOn:
            ("Sync Now", { await remedies?.sync() })
        case .checkAddress, .checkServer, .trustAuthority, .checkPinnedKey, .useEncryption, .askAdministrator,
            .checkFile,
            .moveFileAside, .upgrade, .showDetails:
            ("Show Details", { showsDetails = true })
        }
    }
}
