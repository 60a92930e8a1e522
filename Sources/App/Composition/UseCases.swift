public import Domain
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
    // feature: OAuth {
    /// Set for a server that signs users in through a browser. It then takes the place of `login`.
    public var deviceLogin: (any DeviceLoginUseCase)?
    // }
    public var account: any AccountUseCase
    public var users: any UserUseCase
    public var lookup: any LookupUseCase
    public var items: any RecordUseCase<ItemFields>
    public var orders: any RecordUseCase<OrderFields>  // feature: Orders
    public var shipOrder: any ShipOrderUseCase  // feature: Orders
    // new-feature adds a property here
    public var sync: any SyncUseCase  // feature: Offline
    public var outbox: any OutboxUseCase  // feature: Offline
    public var bulk: any BulkUseCase  // feature: Bulk
    public var undo: any UndoUseCase  // feature: Bulk
    public var watch: any WatchUseCase  // feature: Live
    public var importing: any ImportUseCase  // feature: Files
    public var exporting: any ExportUseCase  // feature: Files
    public var pictures: any PictureUseCase  // feature: Pictures
    public var serverCheck: any ServerCheckUseCase  // feature: Servers

    init(_ wiring: Wiring) {
        server = wiring.link.server
        address = wiring.link.configuration.url
        accountID = wiring.account.id
        marks = wiring.account.marks

        login = wiring.login
        deviceLogin = wiring.deviceLogin  // feature: OAuth
        account = wiring.accountUseCase
        users = wiring.users
        lookup = DefaultLookupUseCase(repositories: wiring.repositories)
        items = wiring.records()
        orders = wiring.records()  // feature: Orders
        shipOrder = wiring.shipOrder  // feature: Orders
        // new-feature sets it here
        sync = wiring.sync  // feature: Offline
        outbox = wiring.outbox  // feature: Offline
        bulk = wiring.bulk  // feature: Bulk
        undo = wiring.undo  // feature: Bulk
        watch = wiring.watch  // feature: Live
        importing = wiring.importing  // feature: Files
        exporting = wiring.exporting  // feature: Files
        pictures = wiring.pictures  // feature: Pictures
        serverCheck = wiring.serverCheck  // feature: Servers
    }
}
