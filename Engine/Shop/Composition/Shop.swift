public import EngineDomain
@_exported public import EngineRoot
public import Foundation
public import StrataInfrastructure
import StrataShopData
public import StrataShopDomain

extension AppDefinition {
    /// Strata's own app, with items and orders.
    public static let shop: AppDefinition = {
        var shop = AppDefinition(name: "Strata", version: Strata.version, collections: StrataShopData.collections)
        shop.isShop = true
        return shop
    }()
}

extension Strata {
    /// Creates the shop's composition root. The arguments are the same as for any other app.
    public convenience init(
        transport: any HTTPTransport, folders: Folders? = nil, secrets: SecretStore? = nil,
        environment: [String: String] = ProcessInfo.processInfo.environment, keyringPatience: Duration = .seconds(3),
        replacing: @escaping (inout UseCases) -> Void = { _ in }
    ) {
        self.init(
            .shop, transport: transport, folders: folders, secrets: secrets, environment: environment,
            keyringPatience: keyringPatience, replacing: replacing)
    }
}

extension UseCases {
    /// The hand-written `ItemUseCase`, running on the engine's repository.
    public var items: any ItemUseCase {
        get {
            self[replaced: (any ItemUseCase).self]
                ?? DefaultItemUseCase(items: EngineItemRepository(wiring.repository(for: ItemFields.schema)))
        }
        set { self[replaced: (any ItemUseCase).self] = newValue }
    }

    /// The same items as `items`, through the generic `RecordUseCase`.
    public var itemRecords: any RecordUseCase<ItemFields> {
        get { self[ItemFields.self] }
        set { self[ItemFields.self] = newValue }
    }

    /// The items' pictures.
    public var pictures: any PictureUseCase {
        get { self[replaced: (any PictureUseCase).self] ?? wiring.pictures(of: ItemFields.schema) }
        set { self[replaced: (any PictureUseCase).self] = newValue }
    }

    /// The customers' orders.
    public var orders: any RecordUseCase<OrderFields> {
        get { self[OrderFields.self] }
        set { self[OrderFields.self] = newValue }
    }

    /// Ships an order.
    public var shipOrder: any ShipOrderUseCase {
        get { self[replaced: (any ShipOrderUseCase).self] ?? DefaultShipOrderUseCase(orders: orders) }
        set { self[replaced: (any ShipOrderUseCase).self] = newValue }
    }
}
