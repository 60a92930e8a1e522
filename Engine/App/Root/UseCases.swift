public import EngineDomain
public import StrataDomain
import StrataInfrastructure
import StrataRoot

/// Every use case for one account on one server. Each is a `var`, so a test or an app can put another in its place.
public struct UseCases: Sendable {
    /// The server that they were asked for.
    public let server: ServerProfile
    /// The server's URL, which for the built-in one differs from run to run.
    public let address: String
    /// Nil when no one is signed in.
    public let accountID: String?
    /// What this account's records carry when they are written out, so that an import knows them again.
    public let marks: ExportMarks

    /// Signs in with a name and a password.
    public var login: any LoginUseCase
    /// Set for a server that signs users in through a browser. It then takes the place of `login`.
    public var deviceLogin: (any DeviceLoginUseCase)?
    /// The session, registration, the password and signing out.
    public var account: any OfflineAccountUseCase
    /// Shows and edits profiles.
    public var users: any UserUseCase
    /// Finds records by their titles, and finds what refers to a record.
    public var lookup: any LookupUseCase
    /// Keeps the stored copies and the server equal.
    public var sync: any SyncUseCase
    /// Shows the unsent writes, and lets the user settle them.
    public var outbox: any OutboxUseCase
    /// Answers questions in SQL, from the stored copy.
    public var sql: any SQLUseCase
    /// Edits or deletes many records at once.
    public var bulk: any BulkUseCase
    /// Takes back the last command that wrote records.
    public var undo: any UndoUseCase
    /// Follows the changes of every collection as they happen.
    public var watch: any WatchUseCase
    /// Reads records from a file.
    public var importing: any ImportUseCase
    /// Writes a collection to a file.
    public var exporting: any ExportUseCase
    /// Asks the server whether it fits the app.
    public var serverCheck: any ServerCheckUseCase

    package let wiring: Wiring
    private var replacements: [ObjectIdentifier: any Sendable] = [:]

    /// One collection's use case, as in `useCases[TaskFields.self]`.
    public subscript<Fields: RecordFields>(fields: Fields.Type) -> any RecordUseCase<Fields> {
        get { self[replaced: (any RecordUseCase<Fields>).self] ?? wiring.records() }
        set { self[replaced: (any RecordUseCase<Fields>).self] = newValue }
    }

    /// What has been put in the place of a use case that is made when it is asked for.
    package subscript<UseCase: Sendable>(replaced type: UseCase.Type) -> UseCase? {
        get { (replacements[ObjectIdentifier(type)] as? Box<UseCase>)?.value }
        set { replacements[ObjectIdentifier(type)] = newValue.map(Box.init) }
    }

    private struct Box<Value: Sendable>: Sendable {
        let value: Value
    }

    init(_ wiring: Wiring) {
        self.wiring = wiring
        server = wiring.link.server
        address = wiring.link.base.configuration.url
        accountID = wiring.account.id
        marks = wiring.account.marks

        login = wiring.login
        deviceLogin = wiring.deviceLogin
        account = wiring.accountUseCase
        users = wiring.users
        lookup = DefaultLookupUseCase(repositories: wiring.repositories)
        sync = wiring.sync
        outbox = wiring.outbox
        sql = wiring.sql
        bulk = wiring.bulk
        undo = wiring.undo
        watch = wiring.watch
        importing = wiring.importing
        exporting = wiring.exporting
        serverCheck = wiring.serverCheck
    }
}
