import Foundation

extension DemoTable {
    /// The collections of docs/openapi.yaml, by the names on the wire. An app on the engine gives the server its own.
    package static let shop = [
        DemoTable(
            "items", hasPictures: true,
            [
                DemoColumn("name", .text(200), required: true),
                DemoColumn("price", .price, required: true),
                DemoColumn(
                    "category", .choice(["electronics", "clothing", "books", "food", "other"]), default: .text("other")),
                DemoColumn("description", .text(10_000)),
                DemoColumn("tags", .tags, default: .texts([])),
            ]),
        DemoTable(
            "orders",
            [
                DemoColumn("customer", .text(200), required: true),
                DemoColumn("item_id", .reference(to: "items"), required: true),
                DemoColumn("quantity", .integer(1...10_000), default: .number(1)),
                DemoColumn("status", .choice(["open", "paid", "shipped"]), default: .text("open")),
                DemoColumn("note", .text(10_000)),
            ]),
    ]
}
