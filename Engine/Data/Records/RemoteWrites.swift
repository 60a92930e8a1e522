package import EngineDomain
import EngineEndpoints
import StrataData
package import StrataDomain
import StrataEndpoints
import StrataInfrastructure

/// A server's yes to a write, before it has been looked into.
enum WriteAnswer: Sendable {
    case saved(AnyRecord)
    /// A success with no body, to a create or an edit.
    case accepted(HTTPResponse)
    case deleted(HTTPStatus)
}

// Sending one write, with whatever the server has against a duplicate or a stale one.

extension RemoteRecordRepository {
    package func save(_ write: Write, key: String) async throws(AppError) -> WriteResult<FieldValues> {
        do { return try await send(write, key: key) } catch {
            guard error == .conflict(.refused), !write.isCreate, let reason = await reason(forRefusing: write) else {
                throw error
            }
            Trail.record(.data, saw: "the record as it is now", made: "AppError.\(reason.summary)")
            throw reason
        }
    }

    /// A server says only that a write conflicts. The record as it is now tells why, if it can be read.
    private func reason(forRefusing write: Write) async -> AppError? {
        let read = await Trail.$current.withValue(nil) {
            await capture { () async throws(AppError) in try await recordIfPresent(write.base.id) }
        }
        guard case .success(let current) = read else { return nil }
        guard current?.isSameVersion(as: write.base) == true else { return write.conflict(with: current) }
        return write.isDelete ? .conflict(.inUse(title: write.base.title)) : nil
    }

    /// As `save`, but it does not look into a conflict.
    package func send(_ write: Write, key: String) async throws(AppError) -> WriteResult<FieldValues> {
        if write.changesNothing { return WriteResult(write.base, .unchanged) }
        defer { saves.send() }
        let answer = await capture { () async throws(AppError) -> WriteAnswer in
            guard !write.isDelete else {
                return .deleted(
                    try await send(
                        endpoints.delete(write.base, in: collection, key: key).withReply, basedOn: write.base
                    ).reply.status)
            }
            let action = write.action.flatMap { endpoints.perform($0, as: write, in: collection, key: key) }
            let saving = action ?? endpoints.save(write, in: collection, key: key)
            let endpoint = saving.reading { reply throws(NetworkError) -> WriteAnswer in
                reply.body.isEmpty && reply.status.category == .success
                    ? .accepted(reply) : .saved(try saving.read(reply))
            }
            return write.isCreate
                ? try await sendToCollection(endpoint, to: .write()) : try await send(endpoint, basedOn: write.base)
        }
        return WriteResult(try await outcome(of: write, key: key, given: answer))
    }

    /// What the answer to a write amounts to, whether that went in a batch or by itself. Nil after a delete.
    func outcome(of write: Write, key: String, given answer: Result<WriteAnswer, AppError>) async throws(AppError)
        -> AnyRecord?
    {
        switch answer {
        case .success(.saved(let record)): return record
        case .success(.accepted(let reply)):
            do throws(AppError) {
                return write.isCreate ? try await created(by: reply, key: key) : try await edited(by: write, reply)
            } catch { throw .outcomeUnknown(cause: error) }
        case .success(.deleted(let status)):
            guard status != 204 else { return nil }
            // A portal can answer 200 to anything, so any other success is believed only if the record is gone.
            guard
                case .success(nil) = await capture({ () async throws(AppError) in
                    try await recordIfPresent(write.base.id)
                })
            else { throw .outcomeUnknown(cause: .server(.intercepted)) }
            return nil
        case .failure(let error):
            let isDuplicate = [.conflict(.refused), .outcomeUnknown(cause: .conflict(.refused))].contains(error)
            guard write.isCreate, isDuplicate, let id = endpoints.chosenID(forKey: key) else {
                throw withOwnFieldNames(error)
            }
            do {
                return try await asCreated(write, id: id)
            } catch { throw .outcomeUnknown(cause: error) }
        }
    }

    /// Reads the record that a create made, where the reply had no body.
    private func created(by reply: HTTPResponse, key: String) async throws(AppError) -> AnyRecord {
        var endpoint = endpoints.record(collection, id: endpoints.chosenID(forKey: key) ?? "")
        if endpoints.chosenID(forKey: key) == nil {
            guard let base = reply.address ?? Address(api.client.configuration.origin.description),
                let address = reply.headers["location"].flatMap({ Address($0, relativeTo: base) })
            else {
                throw .createdWithoutID
            }
            // Only the path is used. Behind a proxy, the header may name a host that only the server itself can reach.
            endpoint.location = .link(api.client.configuration.origin.description + address.target)
        }
        do { return try await api.send(endpoint, to: .read()) } catch {
            throw error.isOutage || error == .cancelled ? error : .createdWithoutID
        }
    }

    /// Reads the record after an edit whose reply had no body. A Wi-Fi login page can answer 200 to anything, so a
    /// status other than 204 is believed only if the record shows the edit.
    private func edited(by write: Write, _ reply: HTTPResponse) async throws(AppError) -> AnyRecord {
        let record = try await fetch(write.base.id).value
        guard reply.status == 204 || write.isShown(in: record.withAbsentAsEmpty) else { throw .decoding(.empty) }
        return record
    }

    /// A server names a field by its key on the wire.
    private func withOwnFieldNames(_ error: AppError) -> AppError {
        guard case .invalidInput(let errors) = error else { return error }
        return .invalidInput(errors.map { FieldError(collection.fieldName(forKey: $0.field), $0.reason) })
    }

    /// The reply that the first attempt got. What others have done to the record since is news for the next read.
    private func asCreated(_ write: Write, id: String) async throws(AppError) -> AnyRecord {
        let current = try await recordIfPresent(id)
        if let current, current.updatedAt == current.createdAt { return current }
        let time = current?.createdAt ?? write.base.createdAt
        return AnyRecord(id: id, fields: write.base.fields, version: 1, createdAt: time, updatedAt: time)
    }

    /// Where no version is sure to be checked, it reads and compares first. That narrows the race, and the read's ETag
    /// or the backend's own precondition closes it on a server that honours them.
    private func send<Response>(_ write: Endpoint<Response>, basedOn base: AnyRecord) async throws(AppError) -> Response
    {
        let operation = Operation.write(subject(base.id))
        guard !endpoints.capabilities.contains(.versions) else { return try await api.send(write, to: operation) }
        let (current, reply) = try await fetch(base.id)
        guard current.isSameVersion(as: base) else { throw .conflict(.refused) }
        var write = write
        if let etag = reply.headers["etag"], !etag.hasPrefix("W/") { write.headers["If-Match"] = etag }
        do throws(AppError) {
            if let atomic = endpoints.atomic(write) {
                do { return try await api.send(atomic, to: operation) } catch { if error != .forbidden { throw error } }
            }
            return try await api.send(write, to: operation)
        } catch {
            // A server may answer a failed precondition as if the record were not there.
            guard case .notFound = error, let latest = try? await fetch(base.id).value, !latest.isSameVersion(as: base)
            else { throw error }
            throw .conflict(.refused)
        }
    }
}
