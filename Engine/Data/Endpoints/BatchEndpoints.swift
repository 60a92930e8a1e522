public import EngineDomain
import Foundation
public import StrataInfrastructure

/// A backend that takes many writes in one request.
public protocol BatchEndpoints: RecordEndpoints {
    var largestBatch: Int { get }
    /// The request that sends a batch. The reply must have a `status` and a `body` for each request, in the same order.
    func batch(_ requests: [BatchEntry]) -> Endpoint<Void>
    /// The JSON key of the list of responses in a batch's reply. Nil if the list is the whole reply.
    var batchRepliesKey: String? { get }
    func json(_ collection: RemoteCollection) -> RecordJSON
    /// Fetches many records in one request. Without `Capability.versions`, records must be read and compared before
    /// they are written. If this returns nil (the default), such edits and deletes are sent one by one.
    func records(_ collection: RemoteCollection, ids: [String]) -> Endpoint<Page<AnyRecord>>?
}

extension BatchEndpoints {
    /// Returns nil, so without `Capability.versions` edits and deletes are sent one by one.
    public func records(_ collection: RemoteCollection, ids: [String]) -> Endpoint<Page<AnyRecord>>? { nil }
}

/// One request in the JSON body of a batch request.
public struct BatchEntry: Sendable {
    let method: HTTPRequest.Method
    /// The path below the server's base path, with its query.
    let target: String
    let headers: [String: String]
    let body: HTTPBody?
    let isSafeToRepeat: Bool

    package func json(targetKey: String) -> JSONValue {
        var members: [String: JSONValue] = ["method": .string(method.rawValue), targetKey: .string(target)]
        if !headers.isEmpty { members["headers"] = .object(headers.mapValues(JSONValue.string)) }
        if case .bytes(let json) = body?.segments.first {
            members["body"] = .encoded(String(decoding: json, as: UTF8.self))
        }
        return .object(members)
    }
}

extension Endpoint {
    /// Converts a write to an entry of a batch. The write's body, if it has one, must be JSON.
    package func asBatchEntry() -> BatchEntry {
        BatchEntry(
            method: method, target: target, headers: headers, body: body,
            isSafeToRepeat: isSafeToRepeat || headers["Idempotency-Key"] != nil)
    }
}

extension Endpoint<Void> {
    /// Posts `{"requests":[…]}`. `targetKey` is the JSON key for each request's path.
    public static func batch(_ requests: [BatchEntry], at location: Location, targetKey: String) -> Endpoint {
        let list = JSONValue.array(requests.map { $0.json(targetKey: targetKey) })
        var endpoint = Endpoint(.post, location, body: .json(["requests": list]))
        endpoint.isSafeToRepeat = requests.allSatisfy(\.isSafeToRepeat)
        return endpoint
    }
}

extension HTTPResponse {
    /// Reads a list of `{"status":…,"body":…}`.
    package static func inBatch(from decoder: any Decoder) throws -> [HTTPResponse] {
        struct Reply: Decodable {
            let status: Int
            let body: JSONValue?
        }
        return try [Reply](from: decoder).map {
            HTTPResponse(HTTPStatus($0.status), body: Data(($0.body?.text ?? "").utf8))
        }
    }
}
