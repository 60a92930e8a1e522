import Domain
import Foundation
import Infrastructure

/// An outbox entry as a row of `outbox`. The records are spelled out here, so that renaming something in Domain
/// cannot change the stored format.
enum OutboxRow {
    static let columns = "number, key, write, state, detail"

    static func value(of write: Write, in database: Database) throws(StorageError) -> SQLValue {
        let record =
            switch write {
            case .create(let item): WriteRecord(operation: "create", base: ItemRecord(item), mine: nil)
            case .edit(let base, let mine):
                WriteRecord(operation: "edit", base: ItemRecord(base), mine: FieldsRecord(mine))
            case .delete(let base): WriteRecord(operation: "delete", base: ItemRecord(base), mine: nil)
            }
        return try json(record, in: database)
    }

    /// The `state` and `detail` columns.
    static func values(of state: OutboxEntry.State, in database: Database) throws(StorageError) -> [SQLValue] {
        switch state {
        case .queued: [.text("queued"), .text(nil)]
        case .unknown: [.text("unknown"), .text(nil)]
        case .rejected(let error): [.text("rejected"), try json(RejectionRecord(error), in: database)]
        case .conflict(let theirs): [.text("conflict"), try json(theirs.map(ItemRecord.init), in: database)]
        }
    }

    static func entry(from row: Rows, in database: Database) throws(StorageError) -> OutboxEntry {
        func decoded<Record: Decodable>(_ column: Int32) throws(StorageError) -> Record {
            try StoredJSON.decode(Data(row.blob(column)), at: database.path)
        }
        var damaged: StorageError {
            StorageError(.damaged, path: database.path, cause: "outbox entry \(row.integer(0))")
        }

        let record: WriteRecord = try decoded(2)
        let write: Write
        switch (record.operation, record.base.item, record.mine?.fields) {
        case ("create", let item?, _): write = .create(item)
        case ("edit", let base?, let mine?): write = .edit(base, to: mine)
        case ("delete", let base?, _): write = .delete(base)
        default: throw damaged
        }
        let state: OutboxEntry.State
        switch row.text(3) {
        case "queued": state = .queued
        case "unknown": state = .unknown
        case "rejected": state = .rejected((try decoded(4) as RejectionRecord).error)
        case "conflict": state = .conflict(theirs: (try decoded(4) as ItemRecord?)?.item)
        default: throw damaged
        }
        return OutboxEntry(number: row.integer(0), write: write, key: row.text(1), state: state)
    }

    private static func json(_ record: some Encodable, in database: Database) throws(StorageError) -> SQLValue {
        .text(String(decoding: try StoredJSON.encode(record, for: database.path), as: UTF8.self))
    }
}

private struct WriteRecord: Codable {
    let operation: String
    let base: ItemRecord
    let mine: FieldsRecord?
}

private struct FieldsRecord: Codable {
    let name, category, description: String
    let cents: Int
    let tags: [String]

    init(_ fields: ItemFields) {
        (name, category, description) = (fields.name, fields.category, fields.description)
        (cents, tags) = (fields.price.cents, fields.tags)
    }

    var fields: ItemFields? {
        Price(cents: cents).map {
            ItemFields(name: name, price: $0, category: category, description: description, tags: tags)
        }
    }
}

private struct ItemRecord: Codable {
    let id: String
    let fields: FieldsRecord
    let image: String?
    let version, created, updated: Int

    init(_ item: Item) {
        (id, fields, image) = (item.id.description, FieldsRecord(item.fields), item.imageURL)
        (version, created, updated) = (item.version, item.createdAt.microseconds, item.updatedAt.microseconds)
    }

    var item: Item? {
        fields.fields.map {
            Item(
                id: ItemID(id), fields: $0, imageURL: image, version: version,
                createdAt: Timestamp(microseconds: created), updatedAt: Timestamp(microseconds: updated))
        }
    }
}

/// A rejection, as the status that stands for it and the server's reasons.
private struct RejectionRecord: Codable {
    struct Reason: Codable {
        let field: String
        let text: String?
    }

    var status = 422
    var reasons: [Reason] = []

    init(_ error: AppError) {
        switch error {
        case .invalidInput(let errors):
            reasons = errors.map { error in
                guard case .refusedByServer(let text) = error.reason else {
                    return Reason(field: error.field.name, text: nil)
                }
                return Reason(field: error.field.name, text: text)
            }
        case .forbidden: status = 403
        case .notFound: status = 404
        case .conflict: status = 409
        case .unknown(let code): status = code
        default: status = 400
        }
    }

    var error: AppError {
        switch status {
        case 422: .invalidInput(reasons.map { FieldError(Field($0.field), .refusedByServer($0.text)) })
        case 403: .forbidden
        case 404: .notFound(.route)
        case 409: .conflict(.refused)
        default: .unknown(status: status)
        }
    }
}
