import AppRoot
public import Domain
public import EngineDomain
import Infrastructure
public import ShopDomain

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
    /// The app's own use case, on the engine's repository.
    public var items: any ItemUseCase
    /// The same items, as a collection like any other.
    public var itemRecords: any RecordUseCase<ItemFields>
    public var orders: any RecordUseCase<OrderFields>
    public var shipOrder: any ShipOrderUseCase
    // new-feature adds a property here
    public var sync: any SyncUseCase
    public var outbox: any OutboxUseCase
    public var bulk: any BulkUseCase
    public var undo: any UndoUseCase
    public var watch: any WatchUseCase
    public var importing: any ImportUseCase
    public var exporting: any ExportUseCase
    public var pictures: any PictureUseCase
    public var serverCheck: any ServerCheckUseCase

    init(_ wiring: Wiring) {
        server = wiring.link.server
        address = wiring.link.base.configuration.url
        accountID = wiring.account.id
        marks = wiring.account.marks

        login = wiring.login
        deviceLogin = wiring.deviceLogin
        account = wiring.accountUseCase
        users = wiring.users
        lookup = DefaultLookupUseCase(repositories: wiring.repositories)
        items = DefaultItemUseCase(items: wiring.itemRepository)
        itemRecords = wiring.records()
        orders = wiring.records()
        shipOrder = wiring.shipOrder
        // new-feature sets it here
        sync = wiring.sync
        outbox = wiring.outbox
        bulk = wiring.bulk
        undo = wiring.undo
        watch = wiring.watch
        importing = wiring.importing
        exporting = wiring.exporting
        pictures = wiring.pictures
        serverCheck = wiring.serverCheck
    }
}
