public import Foundation
import StrataSyncCore
import StrataSyncSQLite

/// Keeps your models on the device, and syncs them with your server.
///
///     let store = try SyncStore(folder: folderURL, remotes: [IssueRemote(api: api)])
///     let issue = try await store.add(Issue(title: "Roof"))
///     try await store.edit(issue) { $0.isOpen = false }
///     try await store.sync()
///
/// Reads and writes never wait for the network, and never block the calling actor. A write is on disk when it returns.
/// Create one store for each account, and keep it for as long as the user is signed in.
public final class SyncStore: Sendable {
    let database: StandaloneDatabase
    let core: SyncCore
    let runner: SyncRunner
    let collections: [any AnyModelCollection]
    private let modelTypes: [ObjectIdentifier]
    /// Keeps the app's writes in the order of their calls.
    let writing = TaskGate()

    /// Opens the store, or creates it. It makes no request. After a change to a model, it may take a moment to update a large store.
    /// - Parameters:
    ///   - folder: A folder for this account's data. The store keeps its files in a subfolder.
    ///   - remotes: One remote for each model.
    /// - Throws: ``SyncStoreError/invalidModel(_:)``, or a storage error.
    public init(folder: URL, remotes: [any Remote]) throws {
        guard folder.isFileURL else { throw SyncStoreError.storage("\(folder) is not a file URL.") }
        let setups = try CollectionSetup.all(for: remotes)
        do { database = try StandaloneDatabase(folder: folder.path, schemas: setups.map(\.schema)) } catch {
            throw publicError(error)
        }
        let parts = zip(setups, database.copies)
        core = SyncCore(
            collections: parts.map { [database] in ($0.makeServer(database), $1) }, outbox: database.outbox,
            archive: nil, listings: database,
            onSaved: { [database] entry, record in
                if entry.write.isCreate { try record.map(database.willConfirmCreate) }
            })
        collections = parts.map { [database, core] in $0.makeCollection(database, $1, core.writer) }
        modelTypes = setups.map(\.modelType)
        runner = SyncRunner(core: core, collections: collections)
    }

    // MARK: Reading

    /// Returns the rows of a query.
    public func fetch<Model>(_ query: Query<Model>) async throws -> [Synced<Model>] {
        let reader = try collection(of: Model.self).reader
        return try await inBackground { try reader.rows(query) }
    }

    /// Returns one row, or nil if the device has none with this id.
    public func fetch<Model>(_ id: Reference<Model>) async throws -> Synced<Model>? {
        let reader = try collection(of: Model.self).reader
        return try await inBackground { try reader.row(id) }
    }

    /// Returns the number of rows of a query.
    public func count<Model>(_ query: Query<Model>) async throws -> Int {
        let reader = try collection(of: Model.self).reader
        return try await inBackground { try reader.count(query) }
    }

    /// Gives the rows of a query now, and again after each change to them.
    ///
    ///     for try await rows in store.observe(query) { self.rows = rows }
    ///
    /// Several quick changes may arrive as one. The latest rows always arrive.
    public func observe<Model>(_ query: Query<Model>) -> AsyncThrowingStream<[Synced<Model>], any Error> {
        do {
            let collection = try collection(of: Model.self)
            return observing([collection.copy.changes()]) { try collection.reader.rows(query) }
        } catch { return AsyncThrowingStream { $0.finish(throwing: error) } }
    }

    // MARK: Writing

    /// Adds a row. Other rows can refer to its `id` at once, even before the server has seen it.
    @discardableResult
    public nonisolated(nonsending) func add<Model: SyncModel>(_ value: Model) async throws -> Synced<Model> {
        try await add(contentsOf: [value])[0]
    }

    /// Adds many rows in one transaction, which is much faster than adding each one. If one is invalid, none is added.
    @discardableResult
    public nonisolated(nonsending) func add<Model: SyncModel>(contentsOf values: [Model]) async throws -> [Synced<
        Model
    >] {
        let collection = try collection(of: Model.self)
        return try await write { try collection.add(values) }
    }

    /// Changes a row. Only the properties that `change` sets to another value are sent and merged.
    /// - Parameter change: Gets the row's value as it is stored now, and runs on the caller's actor. If a sync changes the
    ///   row at the same moment, `change` is called again with the newer value.
    /// - Throws: ``SyncStoreError/noSuchRow(_:)`` if the row has been deleted.
    @discardableResult
    public nonisolated(nonsending) func edit<Model>(_ id: Reference<Model>, _ change: (inout Model) throws -> Void)
        async throws -> Synced<Model>
    {
        let collection = try collection(of: Model.self)
        await writing.enter()
        defer { writing.leave() }
        while true {
            let old = try await inBackground { try collection.original(id) }
            var value = old.value
            try change(&value)
            guard let saved = try await inBackground({ [value] in try collection.edit(old, to: value) }) else {
                continue
            }
            runner.localWrites.send()
            return saved
        }
    }

    /// Changes a row, as the method with an id does.
    @discardableResult
    public nonisolated(nonsending) func edit<Model>(_ row: Synced<Model>, _ change: (inout Model) throws -> Void)
        async throws -> Synced<Model>
    {
        try await edit(row.id, change)
    }

    /// Deletes a row. If the row is gone already, nothing happens.
    public nonisolated(nonsending) func delete<Model>(_ id: Reference<Model>) async throws {
        let collection = try collection(of: Model.self)
        try await write { try collection.delete(id) }
    }

    /// Deletes a row, as the method with an id does.
    public nonisolated(nonsending) func delete<Model>(_ row: Synced<Model>) async throws { try await delete(row.id) }

    /// Gives up all unsent writes to a row, even if the server may have saved one. If a sync is running, this waits for it.
    public func revert<Model>(_ id: Reference<Model>) async throws {
        let collection = try collection(of: Model.self)
        try await runner.betweenSyncs { try await self.write { try collection.revert(id) } }
    }

    /// Removes everything from the device, as you should when the user signs out. It also ends every sync.
    /// - Throws: ``SyncStoreError/unsentWrites(_:)`` if writes would be lost, unless `discardingUnsentWrites` is true.
    public func erase(discardingUnsentWrites: Bool = false) async throws {
        @Sendable func requireNothingUnsent() throws {
            guard !discardingUnsentWrites, case let count = try database.outbox.count(), count > 0 else { return }
            throw SyncStoreError.unsentWrites(count)
        }
        try await inBackground(requireNothingUnsent)
        try await runner.whileStopped {
            try await write {
                try requireNothingUnsent()
                try self.database.erase()
            }
        }
    }

    nonisolated(nonsending) func write<Value: Sendable>(_ work: @Sendable () throws -> Value) async throws -> Value {
        await writing.enter()
        defer { writing.leave() }
        let value = try await inBackground(work)
        runner.localWrites.send()
        return value
    }

    private func collection<Model>(of type: Model.Type) throws -> ModelCollection<Model> {
        guard let index = modelTypes.firstIndex(of: ObjectIdentifier(type)),
            let collection = collections[index] as? ModelCollection<Model>
        else { throw SyncStoreError.invalidModel("The store has no remote for \(type).") }
        return collection
    }
}
