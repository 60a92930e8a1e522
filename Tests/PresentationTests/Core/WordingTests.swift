import Testing

@testable import StrataDomain
@testable import StrataPresentation

/// One row for each case of the wording switch.
struct WordingTests {
    struct Row {
        let error: AppError
        let words: String
        let recovery: Recovery
        let status: Int32

        init(_ error: AppError, _ words: String, _ recovery: Recovery, _ status: Int32) {
            self.error = error
            self.words = words
            self.recovery = recovery
            self.status = status
        }
    }

    private static var errorInRecord: FieldError {
        var error = FieldError("price", .priceOutOfRange)
        error.record = "Lamp"
        return error
    }

    static let rows = [
        Row(.networkUnavailable(.nameNotFound), "name was not found", .checkAddress, 8),
        Row(.networkUnavailable(.refused), "cannot be reached", .checkConnection, 8),
        Row(.networkUnavailable(.connectionLost), "connection to the server was lost", .checkConnection, 8),
        Row(.networkUnavailable(.workingOffline), "needs the server", .goOnline, 8),
        Row(.timedOut, "did not answer in time", .allowMoreTime, 8),
        Row(.insecureConnection(.certificate), "is not trusted", .trustAuthority, 8),
        Row(.insecureConnection(.hostName), "another host name", .checkAddress, 8),
        Row(.insecureConnection(.unexpectedKey), "certificate pin", .checkPinnedKey, 8),
        Row(.insecureConnection(.handshake), "could not be established", .checkAddress, 8),
        Row(.insecureConnection(.unreadableAuthority), "authorities cannot be read", .trustAuthority, 8),
        Row(.insecureConnection(.unencrypted), "Plain http", .useEncryption, 8),
        Row(.insecureConnection(.downgrade), "from https to plain http", .askAdministrator, 8),
        Row(.invalidCredentials, "password is wrong", .correctInput, 4),
        Row(.unauthorized(.notSignedIn), "not signed in", .signIn, 4),
        Row(.unauthorized(.ended), "has ended", .signIn, 4),
        Row(.unauthorized(.refused), "did not accept", .signIn, 4),
        Row(.unauthorized(.needsSecondFactor), "second factor", .askAdministrator, 4),
        Row(.unauthorized(.notVerified), "verified first", .askAdministrator, 4),
        Row(.forbidden, "may not do that", .askAdministrator, 5),
        Row(.notFound(.record("item", id: "7")), "No item has the id 7", .lookUp, 6),
        Row(.notFound(.user("7")), "No user has the id 7", .lookUp, 6),
        Row(.notFound(.server("work")), "named work", .lookUp, 6),
        Row(.notFound(.file("/a")), "/a or its folder", .checkFile, 6),
        Row(.notFound(.route), "that route", .checkServer, 6),
        Row(.invalid("name", .required), "not accepted", .correctInput, 3),
        Row(.invalidInput([FieldError("name", .required, row: 2)]), "nothing was imported", .correctInput, 3),
        Row(.invalidInput([errorInRecord]), "nothing was written", .correctInput, 3),
        Row(.conflict(.refused), "conflicts with", .reviewLatest, 7),
        Row(.conflict(.deletedElsewhere(title: "A")), "“A” was deleted", .addAgain, 7),
        Row(.conflict(.changedElsewhere(title: "A", [])), "“A” was changed", .reviewLatest, 7),
        Row(.conflict(.inUse(title: "A")), "“A” cannot be deleted", .removeReferences, 7),
        Row(.conflict(.changedSinceFailure), "not run again", .reviewLatest, 7),
        Row(.rateLimited(retryAfter: .seconds(5)), "too many requests", .retry(after: .seconds(5)), 9),
        Row(.server(.maintenance(retryAfter: .seconds(5))), "maintenance", .retry(after: .seconds(5)), 9),
        Row(.server(.failed(code: 502)), "status 502", .retry(after: nil), 9),
        Row(.server(.intercepted), "instead of the server", .retry(after: nil), 9),
        Row(.server(.redirectNotFollowed), "cannot be followed", .checkAddress, 9),
        Row(.server(.tooManyRedirects(limit: 5)), "more than 5 times", .checkAddress, 9),
        Row(.decoding(.empty), "was empty", .checkServer, 9),
        Row(.decoding(.webPage), "web page", .checkAddress, 9),
        Row(.decoding(.malformed), "not readable JSON", .checkServer, 9),
        Row(.decoding(.field("price")), "no usable price", .checkServer, 9),
        Row(.decoding(.wrongProtocol), "follow the protocol", .checkAddress, 9),
        Row(.decoding(.tooLarge(limit: 1_048_576)), "limit of 1 MB", .askAdministrator, 9),
        Row(.decoding(.tooManyValues(limit: 2_000)), "2,000 values", .askAdministrator, 9),
        Row(.decoding(.tooManyUnreadableRows(limit: 9)), "9 records", .checkServer, 9),
        Row(.partlySaved([]), "other values were saved", .askAdministrator, 9),
        Row(.outcomeUnknown(cause: .timedOut), "in time. The change may or may not", .checkBeforeRepeating, 10),
        Row(.unsupported(.registration), "support registration", .askAdministrator, 1),
        Row(.storage(.full, path: "/a"), "full, so /a", .freeSpace, 1),
        Row(.storage(.readOnly, path: "/a"), "/a is read-only", .checkFile, 1),
        Row(.storage(.damaged, path: "/a"), "/a is damaged", .moveFileAside, 1),
        Row(.storage(.newerVersion, path: "/a"), "newer version", .upgrade, 1),
        Row(.storage(.busy, path: "/a"), "locked /a", .retry(after: nil), 1),
        Row(.storage(.keyringLocked, path: "/a"), "keyring is locked", .unlockKeyring, 1),
        Row(.storage(.closedPipe, path: "/a"), "reading /a", .showDetails, 1),
        Row(.storage(.isFolder, path: "/a"), "/a is a folder", .checkFile, 1),
        Row(.storage(.other, path: "/a"), "/a cannot be used", .showDetails, 1),
        Row(.cancelled, "Cancelled", .retry(after: .zero), 130),
        Row(.unknown(code: 418), "status 418", .showDetails, 1),
    ]

    @Test(arguments: rows)
    func eachFailureHasItsWordsItsRecoveryAndItsExitStatus(row: Row) {
        let message = UserMessage(row.error)
        #expect(message.text.contains(row.words))
        #expect(message.recovery == row.recovery)
        #expect(message.code.status == row.status)
    }
}
