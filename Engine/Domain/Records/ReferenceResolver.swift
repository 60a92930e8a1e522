/// Turns what was typed for a reference into an id: for a command, a condition, a filter and a file alike.
/// The text is an id, or else the name of just one record, without case.
public struct ReferenceResolver {
    /// The id, or why the text stands for no one record.
    public typealias Resolution = Result<String, ValidationError>

    private let knownID: (String) throws(AppError) -> String?
    private let readNames: () throws(AppError) -> FieldIndex
    /// Whether a text that is not found here is nowhere.
    private let isComplete: () throws(AppError) -> Bool
    private let record: (String) throws(AppError) -> AnyRecord?
    private var names: FieldIndex?

    /// Works from what the user sees of a stored copy.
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

    /// - Returns: The id, if the text is one that is known here. No name is looked at.
    public func id(_ text: String) throws(AppError) -> String? { try knownID(text.trimmed) }

    /// Resolves each text, with at most one pass over the records.
    public mutating func resolve(_ texts: [String]) throws(AppError) -> [Resolution] {
        try texts.map { text throws(AppError) in try resolve(text) }
    }

    /// - Throws: `networkUnavailable` if the text is not found, and the copy is not complete.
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
    /// Its id, with what may tell it from another of its name.
    fileprivate var telling: String {
        let values = schema.fields.filter { $0 != schema.titleField && !$0.isLongText && $0.target == nil }
            .map(fields.shownText).filter { !$0.isEmpty }.prefix(3)
        return values.isEmpty ? id : "\(id) (\(values.joined(separator: " · ")))"
    }
}
