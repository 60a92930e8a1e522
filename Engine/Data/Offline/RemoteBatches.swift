package import EngineDomain
import EngineEndpoints
import Foundation
package import StrataData
package import StrataDomain
import StrataEndpoints
import StrataInfrastructure

package struct RemoteBatches: RemoteBatchRoute {
    private let api: APIClient
    private let endpoints: any BatchEndpoints
    private let repositories: [RemoteRecordRepository]
    private var collections: [RemoteCollection] { repositories.map(\.collection) }

    /// Nil for a backend that has no batches.
    package init?(api: APIClient, repositories: [RemoteRecordRepository]) {
        guard let endpoints = api.backend as? any BatchEndpoints else { return nil }
        self.api = api
        self.endpoints = endpoints
        self.repositories = repositories
    }

    package var largestBatch: Int { endpoints.largestBatch }

    package func save(_ entries: [OutboxEntry]) async throws(AppError) -> BatchOutcome<AppError> {
        var requests: [BatchEntry] = []
        var readers: [RecordJSON?] = []
        var owners: [RemoteRecordRepository] = []
        let collections = collections
        let jsons = collections.map(endpoints.json)
        for entry in entries {
            guard entry.write.action == nil,
                let index = collections.firstIndex(where: { $0.schema == entry.write.base.schema })
            else {
                return .refused
            }
            requests.append(
                entry.write.isDelete
                    ? endpoints.delete(entry.write.base, in: collections[index], key: entry.key).asBatchEntry()
                    : endpoints.save(entry.write, in: collections[index], key: entry.key).asBatchEntry())
            readers.append(entry.write.isDelete ? nil : jsons[index])
            owners.append(repositories[index])
        }
        guard try await basesAreCurrent(entries.map(\.write)) else { return .refused }
        let endpoint = endpoints.batch(requests).reading {
            [readers, key = endpoints.batchRepliesKey] response throws(NetworkError) in
            try response.decoded { try Self.answers(in: $0, at: key, readers: readers) }
        }
        let answers: [Result<WriteAnswer, NetworkError>]
        do { answers = try await api.prepare(endpoint).fire() } catch {
            switch error.mayHaveBeenSaved || error.isFromRefresh ? nil : error.response?.status.code {
            case 403, 404, 405: return .noRoute
            case 413: return .tooLarge
            case 400, 409, 412, 415, 422: return .refused
            default: throw api.mapper(for: .write()).map(error)
            }
        }
        var outcomes: [Result<AnyRecord?, AppError>] = []
        for (index, entry) in entries.enumerated() {
            let answer = answers[index].mapError { mapper(for: entry.write).map($0) }
            outcomes.append(
                await capture { () async throws(AppError) in
                    try await owners[index].outcome(of: entry.write, key: entry.key, given: answer)
                })
        }
        return .answered(outcomes)
    }

    private func basesAreCurrent(_ writes: [Write]) async throws(AppError) -> Bool {
        for collection in collections where !endpoints.capabilities.contains(.versions) {
            let bases = writes.filter { !$0.isCreate && $0.base.schema == collection.schema }.map(\.base)
            guard !bases.isEmpty else { continue }
            guard let endpoint = endpoints.records(collection, ids: bases.map(\.id)) else { return false }
            let current = try await api.send(endpoint, to: .read()).elements
            guard bases.allSatisfy({ base in current.contains { $0.id == base.id && $0.isSameVersion(as: base) } })
            else {
                return false
            }
        }
        return true
    }

    private func mapper(for write: Write) -> ErrorMapper {
        api.mapper(for: .write(write.isCreate ? .route : .record(write.base.schema.name.singular, id: write.base.id)))
    }

    /// `readers` has nil for each delete. If the number of answers is wrong, they cannot be matched to the requests, so
    /// the whole reply is rejected.
    private static func answers(in decoder: any Decoder, at key: String?, readers: [RecordJSON?]) throws -> [Result<
        WriteAnswer, NetworkError
    >] {
        let list =
            try key.map { try decoder.container(keyedBy: AnyKey.self).superDecoder(forKey: AnyKey($0)) } ?? decoder
        var replies = try list.unkeyedContainer()
        guard replies.count == readers.count else { throw list.unusableValue }
        return try readers.map { reader in
            let reply = try replies.nestedContainer(keyedBy: AnyKey.self)
            let status = HTTPStatus(try reply.decode(Int.self, forKey: "status"))
            func asResponse() throws -> HTTPResponse {
                let body = try reply.decodeIfPresent(JSONValue.self, forKey: "body")?.text ?? ""
                let headers = (try? reply.decode([String: String].self, forKey: "headers")) ?? [:]
                var response = HTTPResponse(status, body: Data(body.utf8))
                for (name, value) in headers { response.headers[name.lowercased()] = value }
                return response
            }
            guard status.category == .success else {
                return .failure(
                    NetworkError(.status(try asResponse()), mayHaveBeenSaved: status.category != .clientError))
            }
            guard let reader else { return .success(.deleted(status)) }
            do { return .success(.saved(try reader.record(from: reply.superDecoder(forKey: "body")))) } catch {
                if case let empty = try asResponse(), empty.body.isEmpty { return .success(.accepted(empty)) }
                return .failure(NetworkError(.decoding(.field(error.fieldPath ?? "body")), mayHaveBeenSaved: true))
            }
        }
    }
}
