package import EngineDomain
import EngineEndpoints
import StrataData
package import StrataDomain
import StrataEndpoints
import StrataInfrastructure

/// A server's success response to a write, before `outcome(of:key:given:)` has verified it.
enum WriteAnswer: Sendable {
    case saved(AnyRecord)
    /// A create or an edit succeeded, but the response has no body.
    case accepted(HTTPResponse)
    case deleted(HTTPStatus)
}

// Sends one write, using whatever protection the server offers against duplicate and outdated writes.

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

    /// A server only says that a write conflicts. This fetches the current record to find out why, and returns nil if
    /// it cannot.
    private func reason(forRefusing write: Write) async -> AppError? {
        let read = await Trail.$current.withValue(nil) {
            await capture { () async throws(AppError) in try await recordIfPresent(write.base.id) }
        }
        guard case .success(let current) = read else { return nil }
        guard current?.isSameVersion(as: write.base) == true else { return write.conflict(with: current) }
        return write.isDelete ? .conflict(.inUse(title: write.base.title)) : nil
    }

    /// Like `save`, but does not fetch the record to explain a conflict.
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

    /// Turns the answer to a write, sent alone or in a batch, into the saved record. Returns nil after a delete.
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
            // A Wi-Fi login page can answer 200 to anything, so a status other than 204 is trusted only if the record
            // is gone.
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

    /// Replaces the JSON keys in a server's validation errors with the app's field names.
    private func withOwnFieldNames(_ error: AppError) -> AppError {
        guard case .invalidInput(let errors) = error else { return error }
        return .invalidInput(errors.map { FieldError(collection.fieldName(forKey: $0.field), $0.reason) })
    }

    /// Rebuilds the reply to the first attempt of a create that was already saved. Later changes by other users are
    /// left out; the next read fetches them.
    private func asCreated(_ write: Write, id: String) async throws(AppError) -> AnyRecord {
        let current = try await recordIfPresent(id)
        if let current, current.updatedAt == current.createdAt { return current }
        let time = current?.createdAt ?? write.base.createdAt
        return AnyRecord(id: id, fields: write.base.fields, version: 1, createdAt: time, updatedAt: time)
    }

    /// Unless the server checks versions, this fetches the record and compares it with `base` before it sends the
    /// write. Another write can still come in between. The fetched ETag or the backend's own precondition prevents
    /// that, on a server that honours them.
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
            // Some servers answer a failed precondition with 404.
            guard case .notFound = error, let latest = try? await fetch(base.id).value, !latest.isSameVersion(as: base)
            else { throw error }
            throw .conflict(.refused)
        }
    }
}
