public import EngineDomain
public import StrataEndpoints
public import StrataInfrastructure

/// How a backend lists, reads and writes records. One conformance serves every collection, so it names no field.
public protocol RecordEndpoints: Backend {
    /// The request for one page. Without `Capability.queries`, it may ignore everything in the query except the page
    /// size.
    func list(_ collection: RemoteCollection, _ query: RecordQuery, at position: PagePosition) -> Endpoint<
        Page<AnyRecord>
    >
    func record(_ collection: RemoteCollection, id: String) -> Endpoint<AnyRecord>
    /// The request for a create or an edit. `RecordJSON.members(of:whole:)` gives its body. `key` is the idempotency
    /// key.
    func save(_ write: Write, in collection: RemoteCollection, key: String) -> Endpoint<AnyRecord>
    func delete(_ record: AnyRecord, in collection: RemoteCollection, key: String) -> Endpoint<Void>

    /// The request for a `RecordAction`. The reply is read as the record. Give the request a body, because
    /// `URLSession` may resend a POST that has none. If this returns nil (the default), the action is sent as a plain
    /// edit.
    func perform(_ action: String, as edit: Write, in collection: RemoteCollection, key: String) -> Endpoint<AnyRecord>?

    /// For a backend where the client chooses ids: the id that `save` gives to the record that it creates with this
    /// idempotency key. A 409 for that create then means that it was already saved. The default is nil.
    func chosenID(forKey key: String) -> String?
    /// For a server where another write can come between the check of a precondition and the save: the same write in an
    /// atomic form. If the server forbids that form, the plain write is sent. The default is nil.
    func atomic<Response>(_ write: Endpoint<Response>) -> Endpoint<Response>?
    /// Whether the server refuses to delete a record that another refers to. The default is false, so the engine syncs
    /// the referring collections before each delete, and stops if there is a reference that the user has not seen.
    var protectsReferences: Bool { get }
}

extension RecordEndpoints {
    /// Nil, so an action is sent as a plain edit.
    public func perform(_ action: String, as edit: Write, in collection: RemoteCollection, key: String) -> Endpoint<
        AnyRecord
    >? { nil }
    /// Nil, for a server that chooses the ids itself.
    public func chosenID(forKey key: String) -> String? { nil }
    /// False, so the engine checks for references itself.
    public var protectsReferences: Bool { false }
    /// Nil, so the plain write is sent.
    public func atomic<Response>(_ write: Endpoint<Response>) -> Endpoint<Response>? { nil }
}

/// A backend with a feed of changes.
public protocol FeedEndpoints: RecordEndpoints {
    func feed(_ collection: RemoteCollection, after cursor: String?, limit: Int) -> Endpoint<Page<Change>>
}
