import Domain

extension AppError {
    /// The one switch that words every failure. It has no default, so a new case does not build until it is worded.
    var wording: UserMessage {
        switch self {
        case .networkUnavailable(.nameNotFound):
            UserMessage("The server's name was not found.", "Check the address and your connection.")
        case .networkUnavailable(.refused):
            UserMessage("The server cannot be reached.", "Check that it is running, or work with --offline.")
        case .networkUnavailable(.connectionLost):
            UserMessage("The connection to the server was lost.", "Try again, or work with --offline.")
        case .networkUnavailable(.workingOffline):
            UserMessage("This needs the server.", "Run it without --offline.")
        case .networkUnavailable(.notStored):
            UserMessage("That is not stored on this machine.", "Fetch it while you are online; sync brings every item.")
        case .timedOut:
            UserMessage("The server did not answer in time.", "Try again, or allow more time with --timeout.")

        case .insecureConnection(.certificate):
            UserMessage(
                "The server's certificate is not trusted, or has expired.", "For a private authority, give --ca FILE.")
        case .insecureConnection(.hostName):
            UserMessage("The server's certificate is for another host name.", "Check the address.")
        case .insecureConnection(.pin):
            UserMessage("The server did not show the pinned key.", "Check the pin, and that the address is https.")
        case .insecureConnection(.handshake):
            UserMessage("No secure connection could be set up.", "Check that the server speaks https on that port.")
        case .insecureConnection(.unreadableAuthority):
            UserMessage("The file of certificate authorities cannot be read.", "Give --ca a PEM file.")
        case .insecureConnection(.plainHTTP):
            UserMessage("Plain http would let others read your data.", "Use https, or accept that with --allow-http.")
        case .insecureConnection(.downgrade):
            UserMessage("The server pointed from https to plain http, which was refused.", "Tell whoever runs it.")

        case .invalidCredentials: UserMessage("The name or the password is wrong.", "Check both, and sign in again.")
        case .unauthorized(.notSignedIn): UserMessage("You are not signed in.", "Sign in with login.")
        case .unauthorized(.ended): UserMessage("Your sign-in has ended.", "Sign in again with login.")
        case .unauthorized(.refused):
            UserMessage("The server did not accept your sign-in for this.", "Try again, or sign in again with login.")
        case .forbidden: UserMessage("Your account may not do that.", "Ask whoever runs the server for access.")

        case .notFound(.item(let id)): UserMessage("No item has the id \(id).", "Find it with items list or search.")
        case .notFound(.user(let id)): UserMessage("No user has the id \(id).", "Check the id; whoami shows your own.")
        case .notFound(.picture): UserMessage("That item has no picture.", "Give it one with image upload.")
        case .notFound(.outboxEntry(let number)):
            UserMessage(
                "The outbox has no entry \(number).", "It may have been sent meanwhile; outbox lists what is left.")
        case .notFound(.server(let name)):
            UserMessage(
                "No server is named \(name).", "See server list, or give a whole URL such as https://host/api/v1.")
        case .notFound(.file(let path)): UserMessage("There is no file or folder for \(path).", "Check the path.")
        case .notFound(.route):
            UserMessage("The server does not know that route.", "Check the base path in its URL, or run server check.")

        case .invalidInput(let errors) where errors.contains { $0.row != nil }:
            UserMessage(
                "The file has mistakes, so nothing was imported.", "Correct them and try again.",
                details: errors.map(\.detail))
        case .invalidInput(let errors):
            UserMessage("That was not accepted.", "Correct it and try again.", details: errors.map(\.detail))

        case .conflict(.refused):
            UserMessage(
                "The server says that this conflicts with what it has.", "Look at the latest state, and try again.")
        case .conflict(.overtaken(let write, nil)):
            UserMessage(
                "“\(write.base.fields.name)” was deleted elsewhere, so your change was not saved.",
                "Add it again if you need it.")
        case .conflict(.overtaken(let write, let theirs?)):
            UserMessage(
                "“\(write.base.fields.name)” was changed elsewhere, so your \(write.mine == nil ? "delete" : "change") was not saved.",
                "If you still want it, run the command again.", details: write.clashes(with: theirs))
        case .conflict(.heldUp(let entry)):
            UserMessage(
                "An earlier write to that item is still in the outbox, as entry \(entry).",
                "Settle it first; see outbox.")
        case .conflict(.importedRows(let errors)):
            UserMessage(
                "Some items have changed since the file was exported, so nothing was imported.",
                "Export again, and repeat your edits there.", details: errors.map(\.detail))
        case .conflict(.changedSinceFailure):
            UserMessage(
                "That item has changed since the command failed, so it was not run again.",
                "Look at the item, and type the command again if you still want it.")
        case .conflict(.unsentWrites(let count)):
            UserMessage(
                "That would lose \(count.counting("unsent write")).", "Run sync first, or give --discard-unsent.")

        case .rateLimited(let wait): UserMessage("The server is getting too many requests.", wait.asAdvice)
        case .server(.maintenance(let wait)): UserMessage("The server is down for maintenance.", wait.asAdvice)
        case .server(.failed(let status)): UserMessage("The server failed, with status \(status).", "Try again later.")
        case .server(.intercepted):
            UserMessage(
                "Something else answered in the server's place, such as a gateway or a proxy.",
                "Try again later, or run server check.")
        case .server(.redirectNotFollowed):
            UserMessage("The server answered with a redirect that cannot be followed safely.", "Check its URL.")
        case .server(.tooManyRedirects(let limit)):
            UserMessage("The server redirected more than \(limit) times.", "Check its URL.")

        case .decoding(.empty): UserMessage("The server's reply was empty.", "Try again, or run server check.")
        case .decoding(.webPage):
            UserMessage(
                "A web page came in place of the server's reply.",
                "Check the URL, and whether this network needs a sign-in.")
        case .decoding(.malformed):
            UserMessage("The server's reply is not readable JSON.", "Try again, or run server check.")
        case .decoding(.field(let path)):
            UserMessage("The server's reply has no usable \(path).", "Run server check to see what does not fit.")
        case .decoding(.notHTTP):
            UserMessage("The server's reply does not follow the protocol.", "Check its URL and port.")
        case .decoding(.tooLarge(let limit)):
            UserMessage("The server's reply is over the limit of \(limit.asBytes).", "Ask for less at a time.")
        case .decoding(.tooManyValues(let limit)):
            UserMessage("The server's reply is over the limit of \(limit.grouped) values.", "Ask for less at a time.")
        case .decoding(.unreadableItems(let rows)):
            UserMessage(rows.sentence, "This needs every item, so have that corrected on the server.")
        case .decoding(.pagingStuck): UserMessage("The server's pages lead nowhere.", "Tell whoever runs it.")
        case .decoding(.listKeptChanging):
            UserMessage("The list kept changing while it was read.", "Try again when the server is less busy.")

        case .outcomeUnknown(let cause, let entry):
            UserMessage(
                (cause.map { $0.wording.text + " The change" } ?? "An earlier attempt")
                    + " may or may not have been saved.",
                entry.map { "It waits in the outbox as entry \($0); outbox shows how to settle it." }
                    ?? "Check before you repeat it.")
        case .unsupported(let feature):
            UserMessage("This server does not support \(feature.name).", "See help for what else you can do.")

        case .storage(.full, let path):
            UserMessage("The disk is full, so \(path) cannot be written.", "Free some space.")
        case .storage(.readOnly, let path):
            UserMessage("\(path) is read-only, or is closed to you.", "Check its permissions and its folder's.")
        case .storage(.damaged, let path):
            UserMessage(
                "\(path) is damaged.",
                "It was left as it is, as it may hold unsent writes. Move it aside to start afresh.")
        case .storage(.newerVersion, let path):
            UserMessage("\(path) was written by a newer version of Strata.", "It was left as it is. Upgrade to use it.")
        case .storage(.busy, let path):
            UserMessage("Another Strata is holding \(path).", "Try again when it has finished.")
        case .storage(.keyringLocked, _):
            UserMessage(
                "The keyring is locked, or no longer has the secret.", "Unlock it, or sign in again with login.")
        case .storage(.closedPipe, let path):
            UserMessage("Nothing is reading \(path) any more.", "Check the program that was.")
        case .storage(.misconfigured(let place), let path):
            UserMessage("\(path) has a mistake at \(place).", "Correct it in an editor; it was left as it is.")
        case .storage(.isFolder, let path): UserMessage("\(path) is a folder.", "Name a file.")
        case .storage(.other, let path): UserMessage("\(path) cannot be used.", "Run why to see the system's reason.")

        case .cancelled: UserMessage("Cancelled.", "Run retry to start it again.")
        case .unknown(let status): UserMessage("The server refused, with status \(status).", "Run why for the details.")
        }
    }
}

extension [UnreadableRow] {
    var sentence: String {
        let named = prefix(10).map {
            "\($0.id ?? "one with no id") has no usable \($0.field.split(separator: ".").last ?? "")"
        }
        return
            "\(count.counting("item")) on the server cannot be read: \(named.joined(separator: "; "))\(count > 10 ? "; and more" : "")."
    }
}

extension Duration? {
    fileprivate var asAdvice: String { map { "Try again in \($0.spelled)." } ?? "Try again later." }
}

extension Feature {
    fileprivate var name: String {
        switch self {
        case .emailSignIn: "signing in by email"
        case .registration: "registration"
        case .passwordChange: "changing a password"
        case .publicProfiles: "looking at other users"
        case .bio: "a bio"
        case .queries: "filters and sorting"
        case .feed: "a feed of changes"
        case .idempotencyKeys: "idempotency keys"
        case .versions: "versions"
        case .faults: "faults, which need the built-in server or serve --faults"
        case .files: "import and export on this platform"
        }
    }
}

extension Write {
    /// Base, mine and theirs for each field that both sides changed. For a delete, what they changed.
    func clashes(with theirs: Item) -> [UserMessage.Detail] {
        let fields =
            mine.map { Merge.clashes(base: base.fields, mine: $0, theirs: theirs.fields) }
            ?? theirs.fields.fields(differingFrom: base.fields)
        return (fields.isEmpty ? theirs.fields.fields(differingFrom: base.fields) : fields).map { field in
            let sides = [("base", base.fields), ("mine", mine), ("theirs", theirs.fields)]
            let values = sides.compactMap { side, values in values.map { "\(side) “\($0[field])”" } }
            return UserMessage.Detail(field: field.rawValue, row: nil, text: values.joined(separator: ", "))
        }
    }
}
