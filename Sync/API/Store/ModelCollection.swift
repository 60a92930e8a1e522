import StrataSyncCore
import StrataSyncSQLite

/// What the store needs from a collection when it does not know the model's type.
protocol AnyModelCollection: Sendable {
    var schema: Schema { get }
    /// The values as the app sees them, for a `SyncProblem`.
    func model(from values: FieldValues, firstID: String) throws -> any SyncModel
    func willPull() throws
    func didPull() throws
}

/// Turns the app's writes to one model into the core's writes. Its calls block until the data is on disk.
struct ModelCollection<Model: SyncModel>: AnyModelCollection {
    let reader: RowReader<Model>
    let copy: any StoredCopy
    let writer: OutboxWriter
    let database: StandaloneDatabase

    private var model: ModelSchema<Model> { reader.model }
    var schema: Schema { model.schema }

    func add(_ values: [Model]) throws -> [Synced<Model>] {
        try database.outbox.atomically {
            try values.map { value in
                let fields = FieldValues(schema, values: try model.synced.map { try stored($0, in: value) })
                let id = try writer.enqueue(.creating(fields)).write.base.id
                try saveDeviceValues(of: value, changedFrom: nil, firstID: id)
                return try row(Reference(id))
            }
        }
    }

    /// The row that an edit starts from.
    struct Original {
        let id: Reference<Model>
        let record: AnyRecord
        let value: Model
    }

    /// - Throws: `noSuchRow`.
    func original(_ id: Reference<Model>) throws -> Original {
        guard let record = try record(id) else { throw SyncStoreError.noSuchRow(id.id) }
        let firstID = try database.firstID(of: record.id, in: schema.name)
        return Original(id: Reference(firstID), record: record, value: try value(from: record.fields, firstID: firstID))
    }

    /// - Returns: Nil, with nothing saved, if the stored values are no longer those of `old`.
    func edit(_ old: Original, to value: Model) throws -> Synced<Model>? {
        try database.outbox.atomically {
            guard let record = try record(old.id), record.fields == old.record.fields else { return nil }
            var mine = record.fields
            for column in model.synced where !column.field.isEqual(old.value, value) {
                guard !column.info.isReadOnly else {
                    throw SyncStoreError.invalidValue(
                        field: column.field.name, reason: "Only the server can change it.")
                }
                mine[column.info] = try stored(column, in: value)
            }
            try writer.enqueueEdit(of: record, to: mine)
            try saveDeviceValues(of: value, changedFrom: old.value, firstID: old.id.id)
            return try row(old.id)
        }
    }

    func delete(_ id: Reference<Model>) throws {
        try database.outbox.atomically { try record(id).map(writer.enqueueDelete) }
    }

    /// The row's unsent writes are removed, so the row shows the server's values again.
    func revert(_ id: Reference<Model>) throws {
        try database.outbox.atomically {
            let entries = try database.outbox.entries(
                for: database.currentID(for: id.id, in: schema.name), in: schema.name, limit: .max)
            _ = try writer.discard(entries.map(\.number))
        }
    }

    private func row(_ id: Reference<Model>) throws -> Synced<Model> {
        guard let row = try reader.row(id) else { throw SyncStoreError.noSuchRow(id.id) }
        return row
    }

    func model(from values: FieldValues, firstID: String) throws -> any SyncModel {
        try value(from: values, firstID: firstID)
    }

    private func value(from values: FieldValues, firstID: String) throws -> Model {
        let shown = try FieldValues(schema) { field in
            try field.target.map { target in try values[field].mappingIDs { try database.firstID(of: $0, in: target) } }
                ?? values[field]
        }
        var value = model.model(from: shown).model
        let key = RecordKey(firstID, in: schema.name)
        for column in model.deviceOnly {
            _ = column.field.decode(try database.deviceValue(of: column.info, for: key), &value)
        }
        return value
    }

    /// Marks the rows that no longer decode, so that the pull fetches them. A feed would not send them again.
    func willPull() throws {
        let ids = try reader.takeUndecodableIDs().subtracting(copy.idsLacking(schema.fields))
        if !ids.isEmpty, try copy.state().cursor != nil { try copy.add(ids.map { Recheck(id: $0) }) }
    }

    func didPull() throws {
        reader.checkForUnknownValuesAgain()
        if !model.deviceOnly.isEmpty { try database.removeUnusedDeviceValues(in: schema) }
    }

    private func record(_ id: Reference<Model>) throws -> AnyRecord? {
        try copy.record(withID: database.currentID(for: id.id, in: schema.name))
    }

    /// The stored form of a value from the app, with the current id in each reference.
    private func stored(_ column: ModelSchema<Model>.Column, in value: Model) throws -> FieldValue {
        let stored = try column.field.storedValue(in: value)
        var decoded = model.defaults
        guard column.field.decode(stored, &decoded) else {
            throw SyncStoreError.invalidValue(field: column.field.name, reason: "It cannot be decoded again.")
        }
        guard let target = column.info.target else { return stored }
        return try stored.mappingIDs { try database.currentID(for: $0, in: target) }
    }

    private func saveDeviceValues(of value: Model, changedFrom old: Model?, firstID: String) throws {
        for column in model.deviceOnly where old.map({ column.field.isEqual($0, value) }) != true {
            try database.setDeviceValue(
                try stored(column, in: value), of: column.info, for: RecordKey(firstID, in: schema.name))
        }
    }
}

/// One of the app's remotes, from the check of its model until the core has been created.
struct CollectionSetup {
    let schema: Schema
    let modelType: ObjectIdentifier
    let makeServer: (StandaloneDatabase) -> any RecordServer
    let makeCollection: (StandaloneDatabase, any StoredCopy, OutboxWriter) -> any AnyModelCollection

    init<Own: Remote>(_ remote: Own) throws {
        let model = try ModelSchema<Own.Model>()
        schema = model.schema
        modelType = ObjectIdentifier(Own.Model.self)
        makeServer = { RemoteAdapter(remote: remote, model: model, database: $0) }
        makeCollection = { ModelCollection(reader: RowReader(model, in: $0), copy: $1, writer: $2, database: $0) }
    }

    /// - Throws: `invalidModel`, if the models do not fit together.
    static func all(for remotes: [any Remote]) throws -> [CollectionSetup] {
        let setups = try remotes.map { try CollectionSetup($0) }
        let names = setups.map(\.schema.name.plural)
        for setup in setups {
            let name = setup.schema.name.plural
            guard names.count(where: { $0.lowercased() == name.lowercased() }) == 1 else {
                throw SyncStoreError.invalidModel("Two remotes are for a collection with the name “\(name)”.")
            }
            for field in setup.schema.fields {
                guard let target = field.target?.plural, !names.contains(target) else { continue }
                throw SyncStoreError.invalidModel(
                    "\(name).\(field.name) refers to “\(target)”, and the store has no remote for that collection.")
            }
        }
        return setups
    }
}
