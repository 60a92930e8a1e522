import Foundation

extension DemoTable {
    /// The demo server's tables. A column's name is also its JSON key. Every table gets the same routes as `items`.
    package static let all = [
        DemoTable(
            "items", hasPictures: true,
            [
                DemoColumn("name", .text(200), required: true),
                DemoColumn("price", .price, required: true),
                DemoColumn(
                    "category", .choice(["electronics", "clothing", "books", "food", "other"]), default: .text("other")),
                DemoColumn("description", .text(10_000)),
                DemoColumn("tags", .tags, default: .texts([])),
            ])
    ]
}
