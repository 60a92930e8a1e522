import Domain

extension RemoteCollection {
    package static let items = RemoteCollection(ItemFields.schema, path: "items", mayBeMissing: false)
}
