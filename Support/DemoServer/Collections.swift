import Foundation

extension Collection {
    /// Everything that the demo server keeps, by the names on the wire.
    static let all = [
        Collection(
            "items", hasPictures: true,
            [
                Field("name", .text(200), required: true),
                Field("price", .price, required: true),
                Field(
                    "category", .choice(["electronics", "clothing", "books", "food", "other"]), default: .text("other")),
                Field("description", .text(10_000)),
                Field("tags", .tags, default: .texts([])),
            ]),
        Collection(
            "orders",
            [
                Field("customer", .text(200), required: true),
                Field("item_id", .reference(to: "items"), required: true),
                Field("quantity", .integer(1...10_000), default: .number(1)),
                Field("status", .choice(["open", "paid", "shipped"]), default: .text("open")),
                Field("note", .text(10_000)),
            ]),
        // new-feature adds here
    ]
}
