import StrataSyncCore

/// A write that waits for the user's decision. Later writes to the same row wait behind it. Other rows still sync.
///
///     for problem in try await store.problems() where problem.kind == .conflict {
///         try await store.resolve(problem, keeping: .mine)
///     }
public struct SyncProblem: Identifiable, Equatable, Sendable {
    /// Why the write cannot be sent.
    public enum Kind: Sendable {
        /// Someone else has changed the same field, or has deleted the record. Use ``SyncStore/resolve(_:keeping:)``.
        case conflict
        /// The server has refused the write. Edit the row to correct the write, or resend or discard it.
        case rejected
        /// The reply to a create was lost, and sending the create again could make a second record. Resend it, discard
        /// it, or use ``SyncStore/confirm(_:createdAs:)``.
        case unknownCreate
    }

    /// Whose values win a conflict.
    public enum Side: Sendable {
        /// This device's values.
        case mine
        /// The server's values.
        case theirs
    }

    /// Identifies the write. No other write of this store has the same id.
    public var id: Int { parked.entry.number }
    /// Why the write cannot be sent.
    public let kind: Kind
    /// The `collectionName` of the row's model.
    public var collectionName: String { parked.entry.collection.plural }
    /// A sentence in English, or the server's own reason for a rejection.
    public let reason: String
    /// In a conflict, the fields that both sides have changed.
    public let fields: [String]

    let parked: ParkedWrite
    private let firstID: String
    private let ownValue: (any SyncModel)?
    private let serverValue: (any SyncModel)?

    /// The id of the row. Nil if the problem is about another model.
    public func rowID<Model: SyncModel>(as type: Model.Type) -> Reference<Model>? {
        Model.collectionName == collectionName ? Reference(firstID) : nil
    }

    /// The value that the user wants. Nil for a delete, or if the problem is about another model.
    public func mine<Model: SyncModel>(as type: Model.Type) -> Model? { ownValue as? Model }

    /// In a conflict, the server's value. Nil if the record has been deleted, or if the problem is about another model.
    public func theirs<Model: SyncModel>(as type: Model.Type) -> Model? { serverValue as? Model }

    /// Two problems are equal if they are about the same write in the same state.
    public static func == (left: Self, right: Self) -> Bool { left.parked == right.parked }

    init(_ parked: ParkedWrite, firstID: String, in collection: any AnyModelCollection) throws {
        let write = parked.write
        var theirs: AnyRecord?
        switch parked.entry.state {
        case _ where write.schemaMismatch != nil:
            kind = parked.entry.state == .unknown && write.isCreate ? .unknownCreate : .rejected
            reason = Self.reason(forChangedFields: write.notes.mismatchedValues.keys.sorted())
        case .conflict(let record):
            (kind, theirs) = (.conflict, record)
            reason = "Someone else has \(record == nil ? "deleted" : "changed") the record."
        case .rejected(let error): (kind, reason) = (.rejected, Self.reason(for: error))
        case .unknown, .queued: (kind, reason) = (.unknownCreate, "The server may or may not have created the record.")
        }
        let changed = theirs.map {
            write.isDelete ? $0.fields.fields(differingFrom: write.base.fields) : write.clashes(with: $0)
        }
        fields = changed?.map(\.name) ?? []
        self.parked = parked
        self.firstID = firstID
        ownValue = try write.mine.map { try collection.model(from: $0, firstID: firstID) }
        serverValue = try theirs.map { try collection.model(from: $0.fields, firstID: firstID) }
    }

    static func reason(forChangedFields names: [String]) -> String {
        "The write is from an earlier version of the app, and no longer fits: \(names.joined(separator: ", "))."
    }

    private static func reason(for rejection: SyncError) -> String {
        switch rejection {
        case .inUse: "Another record now refers to this record."
        case .invalidValues(let problems):
            "The record that “\(problems.first?.field ?? "")” refers to does not exist."
        default: "\(publicError(rejection))"
        }
    }
}
