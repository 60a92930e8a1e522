import Domain

extension RemoteCollection {
    package static let orders = RemoteCollection(OrderFields.schema, path: "orders")
}
