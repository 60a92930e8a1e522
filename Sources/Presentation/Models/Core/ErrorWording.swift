package import StrataDomain

/// The message for an error, together with the source line that created it, which the `why` command shows.
package struct Wording {
    package let text: String
    package let recovery: Recovery
    package let details: [UserMessage.Detail]
    /// Set if the text already says that a write may have been saved.
    package var isAboutUnknownOutcome = false
    let file: String
    let line: Int

    package init(
        _ text: String, _ recovery: Recovery, _ details: [UserMessage.Detail] = [], file: String = #fileID,
        line: Int = #line
    ) {
        self.text = text
        self.recovery = recovery
        self.details = details
        self.file = file
        self.line = line
    }
}

/// A module that builds on this app makes its `AddOnError` conform to this protocol, in its own Presentation layer.
package protocol WordedAddOnError {
    var wording: Wording { get }
    /// The error's name and exit status, which `UserMessage.code` returns.
    var code: (name: String, status: Int32) { get }
}

extension AppError {
    /// Turns every error into a message. The switch has no `default`, so a new error without a message does not
    /// compile.
    package var wording: Wording {
        switch self {
        case .networkUnavailable(.nameNotFound): Wording("The server's name was not found.", .checkAddress)
        case .networkUnavailable(.refused): Wording("The server cannot be reached.", .checkConnection)
        case .networkUnavailable(.connectionLost): Wording("The connection to the server was lost.", .checkConnection)
        case .networkUnavailable(.proxy(let proxy)): Wording("The proxy (\(proxy)) cannot be reached.", .checkAddress)
        case .timedOut: Wording("The server did not answer in time.", .allowMoreTime)

        case .insecureConnection(.certificate):
            Wording("The server's certificate is not trusted, or has expired.", .trustAuthority)
        case .insecureConnection(.hostName):
            Wording("The server's certificate is for another host name.", .checkAddress)
        case .insecureConnection(.unexpectedKey):
            Wording("The server's public key does not match the certificate pin.", .checkPinnedKey)
        case .insecureConnection(.handshake):
            Wording("A secure connection to that port could not be established.", .checkAddress)
        case .insecureConnection(.unreadableAuthority):
            Wording("The file of certificate authorities cannot be read.", .trustAuthority)
        case .insecureConnection(.unencrypted): Wording("Plain http would let others read your data.", .useEncryption)
        case .insecureConnection(.downgrade):
            Wording("The server redirected from https to plain http, which is not safe.", .askAdministrator)

        case .invalidCredentials: Wording("The name or the password is wrong.", .correctInput)
        case .unauthorized(.notSignedIn): Wording("You are not signed in.", .signIn)
        case .unauthorized(.ended): Wording("Your sign-in has ended.", .signIn)
        case .unauthorized(.refused): Wording("The server did not accept your sign-in for this.", .signIn)
        case .unauthorized(.needsSecondFactor):
            Wording(
                "The password is right, but the server asks for a second factor, which this app cannot give.",
                .askAdministrator)
        case .unauthorized(.notVerified):
            Wording(
                "The account exists, but may not sign in yet. Its email may have to be verified first.",
                .askAdministrator)
        case .forbidden: Wording("Your account may not do that.", .askAdministrator)

        case .notFound(.record(let noun, let id)): Wording("No \(noun) has the id \(id).", .lookUp)
        case .notFound(.user(let id)): Wording("No user has the id \(id).", .lookUp)
        case .notFound(.server(let name)): Wording("No server is named \(name).", .lookUp)
        case .notFound(.file(let path)): Wording("\(path) or its folder does not exist.", .checkFile)
        case .notFound(.route): Wording("The server does not know that route.", .checkServer)

        case .invalidInput(let errors) where errors.contains { $0.row != nil }:
            Wording("The file has mistakes, so nothing was imported.", .correctInput, errors.map(\.detail))
        case .invalidInput(let errors) where errors.contains { $0.record != nil }:
            Wording("Some results would not be valid, so nothing was written.", .correctInput, errors.map(\.detail))
        case .invalidInput(let errors): Wording("That was not accepted.", .correctInput, errors.map(\.detail))

        case .conflict(.refused): Wording("The server says that this conflicts with its current data.", .reviewLatest)
        case .conflict(.deletedElsewhere(let title)):
            Wording("“\(title)” was deleted elsewhere, so your change was not saved.", .addAgain)
        case .conflict(.changedElsewhere(let title, let clashes)):
            Wording(
                "“\(title)” was changed elsewhere, so your change was not saved.", .reviewLatest, clashes.map(\.detail))
        case .conflict(.inUse(let title)):
            Wording("“\(title)” cannot be deleted while other records refer to it.", .removeReferences)
        case .conflict(.changedSinceFailure):
            Wording(
                "The data may have changed since the command failed, so the command was not run again.", .reviewLatest)

        case .rateLimited(let wait): Wording("The server is getting too many requests.", .retry(after: wait))
        case .server(.maintenance(let wait)): Wording("The server is down for maintenance.", .retry(after: wait))
        case .server(.failed(let code)): Wording("The server failed, with status \(code).", .retry(after: nil))
        case .server(.intercepted):
            Wording("A gateway or a proxy answered instead of the server.", .retry(after: nil))
        case .server(.redirectNotFollowed):
            Wording("The server answered with a redirect that cannot be followed safely.", .checkAddress)
        case .server(.tooManyRedirects(let limit)):
            Wording("The server redirected more than \(limit) times.", .checkAddress)

        case .decoding(.empty): Wording("The server's reply was empty.", .checkServer)
        case .decoding(.webPage):
            Wording("The reply is a web page. You may have to sign in to this network first.", .checkAddress)
        case .decoding(.malformed): Wording("The server's reply is not readable JSON.", .checkServer)
        case .decoding(.field(let path)): Wording("The server's reply has no usable \(path).", .checkServer)
        case .decoding(.wrongProtocol): Wording("The server's reply does not follow the protocol.", .checkAddress)
        case .decoding(.tooLarge(let limit)):
            Wording("The server's reply is over the limit of \(limit.asBytes).", .askAdministrator)
        case .decoding(.tooManyValues(let limit)):
            Wording("The server's reply is over the limit of \(limit.grouped) values.", .askAdministrator)
        case .decoding(.tooManyUnreadableRows(let limit)):
            Wording(
                "The server's reply is over the limit of \(limit.grouped) records that cannot be read.", .checkServer)

        case .outcomeUnknown(let cause) where cause.wording.isAboutUnknownOutcome: cause.wording
        case .outcomeUnknown(let cause):
            Wording(cause.wording.text + " The change may or may not have been saved.", .checkBeforeRepeating)
        case .unsupported(let capability):
            Wording("This server does not support \(capability.wording).", .askAdministrator)

        case .storage(.full, let path): Wording("The disk is full, so \(path) cannot be written.", .freeSpace)
        case .storage(.readOnly, let path):
            Wording("\(path) is read-only, or you have no permission to use it.", .checkFile)
        case .storage(.damaged, let path): Wording("\(path) is damaged.", .moveFileAside)
        case .storage(.newerVersion, let path): Wording("\(path) was written by a newer version of this app.", .upgrade)
        case .storage(.busy, let path): Wording("Another process of this app has locked \(path).", .retry(after: nil))
        case .storage(.keyringLocked, _): Wording("The keyring is locked, or no longer has the secret.", .unlockKeyring)
        case .storage(.closedPipe, let path): Wording("Nothing is reading \(path) any more.", .showDetails)
        case .storage(.isFolder, let path): Wording("\(path) is a folder.", .checkFile)
        case .storage(.other, let path): Wording("\(path) cannot be used.", .showDetails)

        case .cancelled: Wording("Cancelled.", .retry(after: .zero))
        case .unknown(let code): Wording("The server refused, with status \(code).", .showDetails)

        case .networkUnavailable(.workingOffline): Wording("This needs the server.", .goOnline)
        case .partlySaved(let errors):
            Wording(
                "The server ignored some of the values. The other values were saved.", .askAdministrator,
                errors.map(\.detail))

        case .addOn(let error):
            (error.base as? any WordedAddOnError)?.wording
                ?? Wording("The command failed: \(error.base.summary).", .showDetails)
        case .custom(let code):
            (code as? any WordedFailure)?.message.map { Wording($0.text, $0.recovery) }
                ?? Wording("The server refused, with the reason \(code.name).", .showDetails)

        }
    }

}

extension [UnreadableRow] {
    package var sentence: String {
        let named = prefix(10).map {
            "\($0.id ?? "one with no id") has no usable \($0.field.split(separator: ".").last ?? "")"
        }
        let rest = count > 10 ? "; and more" : ""
        return "\(count.counting("record")) on the server cannot be read: \(named.joined(separator: "; "))\(rest)."
    }
}

extension Capability {
    fileprivate var wording: String {
        switch self {
        case .emailSignIn: "signing in by email"
        case .registration: "registration"
        case .passwordChange: "changing a password"
        case .publicProfiles: "looking at other users"
        case .bio: "a bio"
        case .named(let name): name
        }
    }
}
