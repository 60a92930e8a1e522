import EngineSync
public import StrataShopDomain
@_exported public import StrataSyncTesting

/// The reference API's rules for any collections, in memory, with a network that can be told to fail.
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

    /// A change to an item, made by someone else.
    public func put(_ change: Change) { put(change, in: ItemFields.collection) }

    /// An item that someone else has added or changed. It is stored as it is, with its version.
    public func put(_ item: ItemRecord) { put(.upsert(item.erased)) }
}
