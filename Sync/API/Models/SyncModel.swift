/// A struct that a ``SyncStore`` keeps on the device, and syncs with a server.
///
///     struct Issue: SyncModel {
///         var title = ""
///         var milestone: Reference<Milestone>?
///
///         static let collectionName = "issues"
///         static let fields: [Field<Self>] = [Field("title", \.title, .indexed), Field("milestone", \.milestone)]
///     }
///
/// A model has no id and no version. The store keeps those beside it, in ``Synced`` and ``RemoteRecord``.
public protocol SyncModel: Equatable, Sendable {
    /// Creates a value in which every property has its default.
    init()
    /// The name under which the rows are stored. It must not change between builds of your app.
    static var collectionName: String { get }
    /// One entry for each stored property. The store does not open if a property has none.
    static var fields: [Field<Self>] { get }
}

/// The id of a row. Use it as the type of a property that refers to another row.
///
/// A reference is not `Codable`, because the store must find every reference, to replace its id before it is sent.
public struct Reference<Target: SyncModel>: Hashable, Sendable, CustomStringConvertible {
    /// Inside a ``Remote``, this is always the server's id. Elsewhere it may be an id that this device has made.
    public let id: String

    /// Refers to the record that has this id on the server.
    public init(_ id: String) { self.id = id }

    /// The same as ``id``.
    public var description: String { id }
}

/// A row of the store: a model's value, with its id and its state.
///
/// You can read the model's properties directly, so `row.title` means `row.value.title`.
@dynamicMemberLookup
public struct Synced<Model: SyncModel>: Identifiable, Equatable, Sendable {
    /// The row's id, which never changes on this device.
    public let id: Reference<Model>
    /// The server's value, with the user's unsent changes applied.
    public let value: Model
    /// The id on the server. Nil until the server has saved the row.
    public let serverID: String?
    /// Whether the row has a change that the server has not confirmed.
    public let isPending: Bool
    /// The fields that show their default, because the model has changed and the next sync has not fetched them yet.
    public let fieldsNotLoaded: [String]

    /// Reads a property of ``value``.
    public subscript<Value>(dynamicMember path: KeyPath<Model, Value>) -> Value { value[keyPath: path] }
}
