/// Converts the text that was typed for a reference into an id. Commands, conditions, filters and imports all use this
/// type. The text must be an id, or the name of exactly one record, ignoring case.
public struct ReferenceResolver {
    /// The id, or the reason why the text does not match exactly one record.
    public typealias Resolution = Result<String, ValidationError>

    private let knownID: (String) throws(AppError) -> String?
    private let readNames: () throws(AppError) -> FieldIndex
    /// Whether all records are available here, so that a text without a match means that the record does not exist.
    private let isComplete: () throws(AppError) -> Bool
    private let record: (String) throws(AppError) -> AnyRecord?
    private var names: FieldIndex?

    /// Searches a stored copy, with unsent writes applied.
    package init(_ collection: LocalCollection, in engine: SyncEngine) {
        knownID = { text throws(AppError) in
            try engine.mapping {
                let identity = try collection.outbox.current(RecordIdentity(text))
                if try collection.visibleRecord(identity) != nil { return identity.id }
                return try collection.copy.unreadableRows().first { $0.id == text }?.id
            }
        }
        readNames = { () throws(AppError) in try engine.mapping { try FieldIndex(of: collection) { $0.title } } }
        record = { id throws(AppError) in try engine.mapping { try collection.copy.record(withID: id) } }
        isComplete = { () throws(AppError) in try engine.mapping { try collection.copy.state().isComplete } }
    }

    init(_ records: [AnyRecord]) {
        knownID = { text in records.first { $0.id == text }?.id }
        readNames = { records.reduce(into: FieldIndex()) { $0.add($1.id, under: $1.title) } }
        isComplete = { true }
        record = { id in records.first { $0.id == id } }
    }

    /// - Returns: The record's current id, if the text is the id of a known record. Names are not searched.
    public func id(_ text: String) throws(AppError) -> String? { try knownID(text.trimmed) }

    /// Resolves each text, with at most one pass over the records.
    public mutating func resolve(_ texts: [String]) throws(AppError) -> [Resolution] {
        try texts.map { text throws(AppError) in try resolve(text) }
    }

    /// - Throws: `EngineError.notStored` if the text is not found and the stored copy is incomplete.
    public mutating func resolve(_ text: String) throws(AppError) -> Resolution {
        if let id = try id(text) { return .success(id) }
        if names == nil { names = try readNames() }
        let ids = names?[text] ?? []
        if ids.count > 1 {
            let candidates = try ids.prefix(10).map(record).compactMap { $0?.telling }
            return .failure(.input(.sharedName(count: ids.count, candidates: candidates)))
        }
        if let id = ids.first { return .success(id) }
        guard try isComplete() else { throw .engine(.notStored) }
        return .failure(.input(.noSuchRecord(text.trimmed)))
    }
}

extension AnyRecord {
    /// The record's id and up to three values, which help the user to choose among records with the same name.
    fileprivate var telling: String {
        let values = schema.fields.filter { $0 != schema.titleField && !$0.isLongText && $0.target == nil }
            .map(fields.shownText).filter { !$0.isEmpty }.prefix(3)
        return values.isEmpty ? id : "\(id) (\(values.joined(separator: " · ")))"
    }
}
