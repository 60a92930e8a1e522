import Foundation
import StrataDemoServer

extension DemoServer.Samples {
    /// The shop's sample data. No order refers to an item on the first pages, so that those items can be deleted.
    static let itemsAndOrders = Self { items in
        guard items.count > 160 else { return [] }
        let customers = [
            "Corner Shop", "Harbour Café", "Town Library", "Hill Farm", "Old Mill Bakery", "River School",
            "Station Kiosk", "Garden Club", "Market Stall", "Lighthouse Inn", "Bike Repair", "Village Hall",
        ]
        return (0..<60).map { number in
            let values: [String: DemoValue] = [
                "customer": .text(customers[(number * 5 + number / 7) % customers.count]),
                "item_id": .text(items[60 + number * 37 % 100]), "quantity": .number(Decimal(1 + number * 7 % 9)),
                "status": .text(number < 25 ? "shipped" : ["paid", "open", "open"][number % 3]),
            ]
            return ("orders", values)
        }
    }
}
