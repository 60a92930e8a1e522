import Foundation
import StrataInfrastructure

/// The routes that read or write one record.
struct RecordRoutes {
    private static let pictureLimit = 20 << 20
    let store: Store
    let collection: DemoTable
    let id: String

    func show(_ exchange: Exchange, _ session: Session) throws(Problem) -> Reply {
        .json(try store.read { try json(for: session, in: $0) })
    }

    func create(_ exchange: Exchange, _ session: Session) throws(Problem) -> Reply {
        var form = try Form(json: exchange)
        return try runOnce(exchange, session) { database in
            var record = Record(in: collection)
            try record.take(from: &form, of: session.user, in: database)
            return .json(try record.save(for: session.user, in: database), status: 201)
        }
    }

    func update(_ exchange: Exchange, _ session: Session) throws(Problem) -> Reply {
        var form = try Form(json: exchange)
        return try runOnce(exchange, session) { database in
            var record = try record(matching: exchange, session, in: database)
            try record.take(from: &form, of: session.user, in: database)
            return .json(try record.save(for: session.user, in: database))
        }
    }

    func delete(_ exchange: Exchange, _ session: Session) throws(Problem) -> Reply {
        try runOnce(exchange, session) { database in
            try record(matching: exchange, session, in: database).delete(
                for: session.user, among: store.collections, in: database)
            return .noContent
        }
    }

    func upload(_ exchange: Exchange, _ session: Session) throws(Problem) -> Reply {
        let parts = try exchange.parts(limit: Self.pictureLimit + (1 << 20))
        guard let picture = parts["image"] else {
            throw Problem(field: "image", code: "required", "This field is required.")
        }
        guard picture.count <= Self.pictureLimit else { throw Problem(413) }
        guard let type = Self.mediaType(of: picture) else {
            throw Problem(415, "Send a PNG, JPEG, GIF or WebP picture.")
        }
        var form = Form(
            parts.filter { ["name", "description"].contains($0.key) }.mapValues {
                .text(String(decoding: $0, as: UTF8.self))
            })
        return try runOnce(exchange, session) { database in
            var record = try record(matching: exchange, session, in: database)
            try record.take(from: &form, of: session.user, in: database)
            try record.setPicture(picture, type: type, in: database)
            return .json(try record.save(for: session.user, in: database))
        }
    }

    func picture(_ exchange: Exchange, _ session: Session) throws(Problem) -> Reply {
        try store.read { database in
            _ = try json(for: session, in: database)
            guard let row = try database.row("SELECT etag, type, bytes FROM pictures WHERE item = ?", [.text(id)])
            else {
                throw Problem(404, "The item has no picture.")
            }
            let etag = row.text(0)
            if exchange.header("If-None-Match") == etag { return Reply(status: 304, headers: ["ETag": etag]) }
            return Reply(status: 200, headers: ["ETag": etag, "Content-Type": row.text(1)], body: row.blob(2))
        }
    }

    /// Runs a write once for each idempotency key. The response is saved in the same transaction as the write, so a
    /// repeated request gets the saved response and changes nothing.
    private func runOnce(_ exchange: Exchange, _ session: Session, _ write: (Database) throws -> Reply) throws(Problem)
        -> Reply
    {
        try store.write { database in
            guard let key = exchange.header("Idempotency-Key") else { return try write(database) }
            let owner: [SQLValue] = [.integer(session.user), .text(key)]
            if let first = try database.row("SELECT status, body FROM replies WHERE user = ? AND key = ?", owner) {
                return first.integer(0) == 204 ? .noContent : .json(first.text(1), status: HTTPStatus(first.integer(0)))
            }
            let reply = try write(database)
            try database.run(
                "INSERT INTO replies VALUES (?, ?, ?, ?)", owner + [.integer(reply.status.code), .blob(reply.body)])
            return reply
        }
    }

    private func record(matching exchange: Exchange, _ session: Session, in database: Database) throws -> Record {
        let record = try Record(in: collection, id: id, json: try json(for: session, in: database))
        guard [nil, "*", "\"\(record.version)\""].contains(exchange.header("If-Match")) else {
            throw Problem(412, "The record has changed since that version.")
        }
        return record
    }

    private func json(for session: Session, in database: Database) throws -> String {
        guard let json = try database.json(of: id, in: collection.name, for: session.user) else {
            throw Problem(404, "There is no such record.")
        }
        return json
    }

    private static func mediaType(of bytes: [UInt8]) -> String? {
        let signatures: [(type: String, offset: Int, bytes: [UInt8])] = [
            ("png", 1, Array("PNG\r\n".utf8)), ("jpeg", 0, [0xFF, 0xD8, 0xFF]), ("gif", 0, Array("GIF8".utf8)),
            ("webp", 8, Array("WEBP".utf8)),
        ]
        return signatures.first { bytes.dropFirst($0.offset).starts(with: $0.bytes) }.map { "image/" + $0.type }
    }
}
