/// The catalogue on a server.
///
/// A write that may have been saved throws `outcomeUnknown`; any other error means that it was not. One that is based
/// on an old version throws `conflict`.
public protocol ItemRepository: Sendable {
    /// Without `Feature.queries`, this ignores the query and pages through everything by cursor.
    func items(matching query: ItemQuery, at position: PagePosition) async throws(AppError) -> Page<Item>
    func item(withID id: ItemID) async throws(AppError) -> Item
    func create(_ fields: ItemFields, key: String) async throws(AppError) -> Item
    /// Sends only the fields that differ from `base`.
    func update(_ base: Item, to fields: ItemFields, key: String) async throws(AppError) -> Item
    func delete(_ base: Item, key: String) async throws(AppError)

    /// Each item's latest change, oldest first.
    func changes(after cursor: String?, limit: Int) async throws(AppError) -> Page<Change>
    /// Calls `onSignal` once the connection is open and again for each change, until the connection ends.
    func listen(onSignal: @escaping @Sendable () -> Void) async throws(AppError)
}
