package import EngineCommands
package import StrataShopDomain

/// The standard commands for orders, and `orders ship`.
package struct OrderCommands: CollectionCommands {
    package let standard: RecordCommands<OrderFields>
    private let shipping: Provider<any ShipOrderUseCase>

    package init(_ standard: RecordCommands<OrderFields>, shipping: @escaping Provider<any ShipOrderUseCase>) {
        self.standard = standard
        self.shipping = shipping
    }

    package var topic: String { standard.topic }

    package var commands: [Command] {
        let one = Command(
            "orders ship", [standard.id], "Ship a paid order.",
            detail: "After that its item and quantity cannot change.",
            example: "orders ship @1", retryCheck: standard.retryCheck, run: ship)
        return standard.commands + [standard.extendingWrites(one, standard, ["status": OrderStatus.shipped.rawValue])]
    }

    private func ship(_ context: Context) async throws {
        let form = try await standard.form(editing: context)
        let useCase = try context.useCase(shipping)
        await form.write { shown async throws(AppError) in try await useCase.ship(form.id ?? "", shown: shown) }
        try await standard.report(form, "Shipped", context)
    }
}
