/// The dependencies of one account's offline use cases: the sync core, and the parts that the shell adds to it.
package struct SyncEngine: Sendable {
    package let core: SyncCore
    /// The collections on the server, in the same order as in the core. The first is the default collection.
    package let remotes: [any RemoteRecords]
    package let commands: any CommandLog
    package let holds: any Holds
    package let mode: OfflineMode
    let activity: (any EngineObserver)?
    /// Converts an error of the sync core or its store to an `AppError`. The Data layer provides this function.
    let mapError: @Sendable (any Error) -> AppError

    package init(
        core: SyncCore, remotes: [any RemoteRecords], commands: any CommandLog, holds: any Holds, mode: OfflineMode,
        activity: (any EngineObserver)?, mapError: @escaping @Sendable (any Error) -> AppError
    ) {
        self.core = core
        self.remotes = remotes
        self.commands = commands
        self.holds = holds
        self.mode = mode
        self.activity = activity
        self.mapError = mapError
    }

    package var store: LocalStore { core.store }
    package var outbox: any Outbox { core.store.outbox }

    /// The collection with this plural name. Nil means the first collection.
    package func collection(_ name: String?) throws(AppError) -> LocalCollection {
        guard let found = store.collections.first(where: { name == nil || $0.schema.name.plural == name }) else {
            throw .invalid("collection", .notOneOf(store.collections.map(\.schema.name.plural)))
        }
        return found
    }

    /// Each method of a use case wraps its work in this, so that only an `AppError` leaves the Domain layer.
    func mapping<Value>(_ work: () throws -> Value) throws(AppError) -> Value {
        do { return try work() } catch { throw mapError(error) }
    }

    func mappingAsync<Value>(_ work: () async throws -> Value) async throws(AppError) -> Value {
        do { return try await work() } catch { throw mapError(error) }
    }
}

extension CopyState {
    /// Labels what is read from this copy with its age, and with whether it is complete.
    public var source: Source { .storedCopy(asOf: asOf, isComplete: isComplete) }
}
