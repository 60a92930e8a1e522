import EngineSync
public import StrataShopDomain
@_exported public import StrataSyncTesting

/// An in-memory server that follows the reference API's rules for any collection. A test can make its network fail.
public typealias FakeServer = InMemoryServer<AppError>

extension FakeServer {
    /// What a request throws while the server is down.
    public static var outage: AppError { .networkUnavailable(.refused) }

    /// `items` are the server's first changes, in order. By default the server takes no batches.
    public init(
        _ items: [ItemRecord] = [], capabilities: Set<Capability> = [.queries, .feed, .idempotencyKeys, .versions],
        largestBatch: Int = 0, quirks: Set<Quirk> = []
    ) {
        self.init(
            items.map(\.erased), guarantees: ServerGuarantees(capabilities), hasFeed: capabilities.contains(.feed),
            answersQueries: capabilities.contains(.queries), largestBatch: largestBatch, quirks: quirks
        ) { AppError(mapping: $0) }
    }

    /// The capabilities that the server was created with.
    public nonisolated var capabilities: Set<Capability> {
        let all: [Capability: Bool] = [
            .feed: hasFeed, .queries: answersQueries, .versions: guarantees.contains(.versions),
            .idempotencyKeys: guarantees.contains(.idempotencyKeys),
            .protectedReferences: guarantees.contains(.protectedReferences),
        ]
        return Set(all.filter(\.value).keys)
    }

    /// The items that the server has now, oldest first.
    public var items: [ItemRecord] { records(in: ItemFields.collection).map(ItemRecord.init) }

    /// Applies a change to an item, as if another user had made it.
    public func put(_ change: Change) { put(change, in: ItemFields.collection) }

    /// Stores an item as if another user had added or changed it. The item is stored unchanged, including its version.
    public func put(_ item: ItemRecord) { put(.upsert(item.erased)) }
}
