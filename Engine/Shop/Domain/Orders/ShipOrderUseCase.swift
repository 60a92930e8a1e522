public import EngineDomain

/// Marks an order as shipped.
public protocol ShipOrderUseCase: Sendable {
    /// - Parameter shown: The order as the user last saw it, or nil if it was not shown.
    /// - Returns: The order as it was saved or queued.
    /// - Throws: `invalidInput` if the order has not been paid, and any error that an edit throws.
    func ship(_ id: String, shown: Order?) async throws(AppError) -> WriteResult<OrderFields>
}

/// Shipping is an edit, so it works offline like any other edit. The rule that only a paid order ships is in
/// `OrderFields.check`, because an import or a merge must obey it too.
public struct DefaultShipOrderUseCase: ShipOrderUseCase {
    private let orders: any RecordUseCase<OrderFields>

    /// The edit is saved through `orders`.
    public init(orders: any RecordUseCase<OrderFields>) { self.orders = orders }

    /// Sets the status to shipped. If `shown` is still open, the edit is based on the current order instead.
    public func ship(_ id: String, shown: Order?) async throws(AppError) -> WriteResult<OrderFields> {
        // The order may have been paid since it was shown.
        let base = shown?.fields.status == .open ? nil : shown
        return try await orders.edit(id, shown: base, ["status": OrderStatus.shipped.rawValue])
    }
}
