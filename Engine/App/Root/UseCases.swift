import AppRoot
public import Domain
public import EngineDomain
import Infrastructure

/// Every use case for one account on one server. Each is a `var`, so a test or an app can put another in its place.
public struct UseCases: Sendable {
    public let server: ServerProfile
    /// The server's URL, which for the built-in one differs from run to run.
    public let address: String
    /// Nil when no one is signed in.
    public let accountID: String?
    public let marks: ExportMarks

    public var login: any LoginUseCase
    /// Set for a server that signs users in through a browser. It then takes the place of `login`.
    public var deviceLogin: (any DeviceLoginUseCase)?
    public var account: any OfflineAccountUseCase
    public var users: any UserUseCase
    public var lookup: any LookupUseCase
    public var sync: any SyncUseCase
    public var outbox: any OutboxUseCase
    public var sql: any SQLUseCase
    public var bulk: any BulkUseCase
    public var undo: any UndoUseCase
    public var watch: any WatchUseCase
    public var importing: any ImportUseCase
    public var exporting: any ExportUseCase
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
