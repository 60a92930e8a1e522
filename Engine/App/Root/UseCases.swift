public import EngineDomain
public import StrataDomain
import StrataInfrastructure
import StrataRoot

/// Every use case for one account on one server. Each one is a `var`, so that a test or an app can replace it.
public struct UseCases: Sendable {
    /// The server that these use cases talk to.
    public let server: ServerProfile
    /// The server's URL. The built-in server's URL differs from run to run.
    public let address: String
    /// Nil when no one is signed in.
    public let accountID: String?
    /// The origin and version that exported records carry, so that an import can recognize this account's records.
    public let marks: ExportMarks

    /// Signs in with a name and a password.
    public var login: any LoginUseCase
    /// Set if the server signs users in through a browser. Use it instead of `login` in that case.
    public var deviceLogin: (any DeviceLoginUseCase)?
    /// The session, registration, the password and signing out.
    public var account: any OfflineAccountUseCase
    /// Shows and edits profiles.
    public var users: any UserUseCase
    /// Finds records by their titles, and finds what refers to a record.
    public var lookup: any LookupUseCase
    /// Syncs the stored copies with the server.
    public var sync: any SyncUseCase
    /// Lists the unsent writes, and lets the user resolve or discard them.
    public var outbox: any OutboxUseCase
    /// Runs SQL queries on the stored copy.
    public var sql: any SQLUseCase
    /// Edits or deletes many records at once.
    public var bulk: any BulkUseCase
    /// Undoes the last command that wrote records.
    public var undo: any UndoUseCase
    /// Follows the changes of every collection as they happen.
    public var watch: any WatchUseCase
    /// Reads records from a file.
    public var importing: any ImportUseCase
    /// Writes a collection to a file.
    public var exporting: any ExportUseCase
    /// Checks whether the server has the routes and fields that the app needs.
    public var serverCheck: any ServerCheckUseCase

    package let wiring: Wiring
    private var replacements: [ObjectIdentifier: any Sendable] = [:]

    /// One collection's use case, as in `useCases[TaskFields.self]`.
    public subscript<Fields: RecordFields>(fields: Fields.Type) -> any RecordUseCase<Fields> {
        get { self[replaced: (any RecordUseCase<Fields>).self] ?? wiring.records() }
        set { self[replaced: (any RecordUseCase<Fields>).self] = newValue }
    }

    /// The replacement, if one was set, for a use case that is created on demand and so has no stored property.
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
