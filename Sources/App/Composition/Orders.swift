import Domain

extension Wiring {
    var shipOrder: any ShipOrderUseCase { DefaultShipOrderUseCase(orders: records()) }
}
