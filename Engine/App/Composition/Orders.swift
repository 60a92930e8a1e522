import Domain
import ShopDomain

extension Wiring {
    var shipOrder: any ShipOrderUseCase { DefaultShipOrderUseCase(orders: records()) }
}
