/// The five requests that the store needs for one model. You write them with your app's own API client.
///
///     struct IssueRemote: Remote {
///         let api: MyClient
///         func list(cursor: String?) async throws -> RemotePage<Issue> { … }
///         func fetch(id: String) async throws -> RemoteRecord<Issue>? { … }
///         func create(_ issue: Issue, key: String) async throws -> RemoteRecord<Issue> { … }
///         func update(_ old: RemoteRecord<Issue>, to issue: Issue, key: String) async throws -> RemoteRecord<Issue> { … }
///         func delete(_ old: RemoteRecord<Issue>, key: String) async throws { … }
///     }
///
/// Throw a ``RemoteError`` to say what a failure means. Any other error from a write means that its outcome is unknown.
/// Each `key` is an idempotency key, which stays the same when the same write is sent again. Ignore it if your server has
/// no use for it.
public protocol Remote<Model>: Sendable {
    /// The model that this remote reads and writes.
    associatedtype Model: SyncModel

    /// What the server promises. The default is nothing, which is safe for any server.
    var guarantees: RemoteGuarantees { get }

    /// Returns one page of all the records that the device should have. `cursor` is nil for the first page.
    func list(cursor: String?) async throws -> RemotePage<Model>

    /// Returns the record as it is now, or nil if the server has none with this id.
    func fetch(id: String) async throws -> RemoteRecord<Model>?

    /// Creates a record, and returns it as the server saved it.
    ///
    /// If you make more requests after the record exists, never throw a ``RemoteError`` for them. Most of those errors mean
    /// that nothing was saved, so the record would be created again.
    func create(_ value: Model, key: String) async throws -> RemoteRecord<Model>

    /// Changes a record, and returns it as the server saved it. You may use several requests.
    /// - Parameters:
    ///   - old: The server's record, which the store has just fetched.
    ///   - value: The value of `old`, with the user's changes merged in.
    func update(_ old: RemoteRecord<Model>, to value: Model, key: String) async throws -> RemoteRecord<Model>

    /// Deletes a record.
    func delete(_ old: RemoteRecord<Model>, key: String) async throws

    /// Optional. Looks for the record that a create has made, after the reply to that create was lost.
    /// - Returns: The record. Return nil only if you are sure that the create did not arrive, because it is then sent again.
    /// - Throws: Status 404 if you cannot tell. The create then stays a ``SyncProblem``.
    func findCreated(_ value: Model, key: String) async throws -> RemoteRecord<Model>?
}

extension Remote {
    /// No guarantees.
    public var guarantees: RemoteGuarantees { [] }

    /// Tells the store that this remote cannot look for a record. The create then stays a ``SyncProblem``.
    public func findCreated(_ value: Model, key: String) async throws -> RemoteRecord<Model>? { throw CannotSearch() }
}

struct CannotSearch: Error {}

/// A remote whose server can list what has changed. A sync then asks only for the changes.
public protocol FeedRemote<Model>: Remote {
    /// Returns the records that have changed after `cursor`. With nil, the feed must start with every existing record.
    func changes(after cursor: String?) async throws -> RemoteChanges<Model>

    /// Whether ``changes(after:)`` reports deletes. If not, a sync finds them with `list`, once a day. The default is false.
    var reportsDeletes: Bool { get }
}

extension FeedRemote {
    /// False, which is safe for any feed.
    public var reportsDeletes: Bool { false }
}

/// What a server promises. State a guarantee only if your remote passes the key or the version on to the server.
public struct RemoteGuarantees: OptionSet, Sendable {
    /// A create that is sent twice with the same key is saved only once.
    public static let idempotencyKeys = Self(rawValue: 1)
    /// The server refuses an update or a delete if the record no longer has the version of `old`.
    public static let versions = Self(rawValue: 2)

    /// The bits of the set.
    public let rawValue: Int

    /// Creates a set from its bits.
    public init(rawValue: Int) { self.rawValue = rawValue }
}

/// A record as the server has it.
public struct RemoteRecord<Model: SyncModel>: Equatable, Sendable {
    /// The server's id. It must not be empty, or begin with `local-`.
    public var id: String
    /// The record's values.
    public var value: Model
    /// A text that changes whenever the record changes, such as an ETag.
    public var version: String?

    /// Creates a record. Leave out the version if the server has none.
    public init(id: String, value: Model, version: String? = nil) {
        self.id = id
        self.value = value
        self.version = version
    }
}

/// One page of a list.
public struct RemotePage<Model: SyncModel>: Sendable {
    /// The records on this page.
    public var records: [RemoteRecord<Model>]
    /// The cursor for the next page. It can be any text, such as a page number. Nil on the last page.
    public var next: String?

    /// Creates a page.
    public init(_ records: [RemoteRecord<Model>], next: String?) {
        self.records = records
        self.next = next
    }
}

/// One page of a feed.
public struct RemoteChanges<Model: SyncModel>: Sendable {
    /// The records that were created or changed.
    public var records: [RemoteRecord<Model>]
    /// The ids of the records that were deleted.
    public var deleted: [String]
    /// Where the feed continues. The store keeps the last cursor for the next sync.
    public var cursor: String
    /// Whether there are more changes to read now.
    public var hasMore: Bool

    /// Creates a page of changes.
    public init(_ records: [RemoteRecord<Model>], deleted: [String] = [], cursor: String, hasMore: Bool) {
        self.records = records
        self.deleted = deleted
        self.cursor = cursor
        self.hasMore = hasMore
    }
}
