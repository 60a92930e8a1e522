import StrataSyncCore
import StrataSyncTesting

/// Two collections, made with nothing but the core. A note can refer to a folder.
enum Sample {
    static let folders = schema("folder", referringTo: nil)
    static let notes = schema("note", referringTo: folders.name)
    static let schemas = [folders, notes]

    private static func schema(_ noun: String, referringTo target: CollectionName?) -> Schema {
        var text = FieldInfo.Options()
        (text.canBeEmpty, text.isSearched, text.hasSortKey) = (true, true, true)
        var title = text
        title.isRequired = true
        var reference = FieldInfo.Options()
        (reference.target, reference.isOptional) = (target, true)
        let fields = [
            FieldInfo("title", index: 0, storage: .text, kindName: "text", defaultValue: .text(""), options: title),
            FieldInfo("body", index: 1, storage: .text, kindName: "text", defaultValue: .text(""), options: text),
            FieldInfo(
                "folder", index: 2, storage: .text, kindName: "reference", defaultValue: .empty, options: reference),
        ]
        return Schema(
            CollectionName(noun, plural: noun + "s"), fields: target == nil ? Array(fields.prefix(2)) : fields,
            titleField: fields[0])
    }
}

typealias Server = InMemoryServer<SyncError>

/// The kinds of server that the tests run against.
enum ServerKind: CaseIterable {
    case numberedVersions, opaqueVersions, opaqueVersionsWithNoFeed, noGuarantees

    func make(largestBatch: Int = 0) -> Server {
        let (guarantees, quirks): (ServerGuarantees, Set<Server.Quirk>) =
            switch self {
            case .numberedVersions:
                ([.idempotencyKeys, .versions, .orderedVersions], [.clockOffset(seconds: -200_000)])
            case .opaqueVersions, .opaqueVersionsWithNoFeed: ([.idempotencyKeys, .versions], [.opaqueVersions])
            case .noGuarantees: ([], [.noVersionsOrTimes])
            }
        return Server(
            [], guarantees: guarantees, hasFeed: self == .numberedVersions || self == .opaqueVersions,
            largestBatch: self == .noGuarantees ? 0 : largestBatch, quirks: quirks.union([.integerIDs])
        ) { $0 }
    }
}

/// One user's device. Each use of `core` creates the parts again, as a restart would.
struct Device: CopyArchive {
    let store = InMemoryStore()
    let server: Server

    var core: SyncCore {
        SyncCore(
            collections: Sample.schemas.map { (server.collection($0), store.copy(of: $0)) }, outbox: store,
            archive: self,
            batches: server.largestBatch > 0 ? server.batchRoute : nil)
    }

    func save(_ copy: any StoredCopy, of schema: Schema) -> String { "saved" }

    func records(in schema: Schema) throws -> [AnyRecord] {
        try store.copy(of: schema).page(1, of: RecordQuery(pageSize: nil)).elements
    }

    @discardableResult
    func add(_ title: String, to schema: Schema = Sample.folders, in folder: String? = nil) throws -> OutboxEntry {
        var values = FieldValues(schema, \.defaultValue)
        values[schema.fields[0]] = .text(title)
        if let folder { values[schema.fields[2]] = .text(folder) }
        return try core.writer.enqueue(.creating(values))
    }

    func edit(_ record: AnyRecord, field: Int, to text: String) throws {
        var values = record.fields
        values[record.schema.fields[field]] = .text(text)
        try core.writer.enqueue(.edit(record, to: values))
    }
}
