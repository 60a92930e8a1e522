package import Domain
import Presentation

/// The commands that every collection has, and one for a rule of its own.
package struct OrderCommands: CollectionCommands {
    package let generic: RecordCommands<OrderFields>
    private let shipping: Provider<any ShipOrderUseCase>

    package init(_ generic: RecordCommands<OrderFields>, shipping: @escaping Provider<any ShipOrderUseCase>) {
        self.generic = generic
        self.shipping = shipping
    }

    package var topic: String { generic.topic }

    package var commands: [Command] {
        generic.commands + [
            Command(
                "orders ship", [generic.id], "Ship a paid order.",
                detail: "After that its item and quantity cannot change.",
                example: "orders ship @1", retryCheck: generic.retryCheck, run: ship)
        ]
    }

    private func ship(_ context: Context) async throws {
        let form = try generic.form(editing: context)
        let useCase = try context.useCase(shipping)
        await form.write { shown async throws(AppError) in try await useCase.ship(form.id ?? "", shown: shown) }
        try await generic.report(form, "Shipped", context)
    }
}
