public import EngineDomain
public import StrataEndpoints
public import StrataInfrastructure

/// How a backend lists, reads and writes any collection. It is written once, and names no field.
public protocol RecordEndpoints: Backend {
    /// Without `Capability.queries`, this may ignore all of the query but its page size.
    func list(_ collection: RemoteCollection, _ query: RecordQuery, at position: PagePosition) -> Endpoint<
        Page<AnyRecord>
    >
    func record(_ collection: RemoteCollection, id: String) -> Endpoint<AnyRecord>
    /// A create or an edit. `RecordJSON.members(of:whole:)` gives its body.
    func save(_ write: Write, in collection: RemoteCollection, key: String) -> Endpoint<AnyRecord>
    func delete(_ record: AnyRecord, in collection: RemoteCollection, key: String) -> Endpoint<Void>

    /// A `RecordAction`, which must answer with the record. Give it a body, since `URLSession` may resend a POST that has
    /// none. With nil, the default, it is sent as a plain edit.
    func perform(_ action: String, as edit: Write, in collection: RemoteCollection, key: String) -> Endpoint<AnyRecord>?

    /// Where the client chooses a new record's id: the one that `save` gives it. A 409 for that create then means that
    /// it was saved before. The default is nil.
    func chosenID(forKey key: String) -> String?
    /// Where a write's precondition can be raced: the same write in a form where it cannot. If the server forbids that
    /// form, the plain one is sent. The default is nil.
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
