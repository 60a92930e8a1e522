public import EngineDomain
import Foundation
public import StrataInfrastructure

/// A backend that takes many writes in one request.
public protocol BatchEndpoints: RecordEndpoints {
    var largestBatch: Int { get }
    /// It answers with a `status` and a `body` for each request, in order.
    func batch(_ requests: [BatchEntry]) -> Endpoint<Void>
    /// The key of that list in the reply. Nil if the list is the whole reply.
    var batchRepliesKey: String? { get }
    func json(_ collection: RemoteCollection) -> RecordJSON
    /// Without `Capability.versions`, records are read and compared before they are written. This reads many at once.
    /// With nil, the default, such edits and deletes go singly.
    func records(_ collection: RemoteCollection, ids: [String]) -> Endpoint<Page<AnyRecord>>?
}

extension BatchEndpoints {
    /// Nil, so without `Capability.versions` edits and deletes go singly.
    public func records(_ collection: RemoteCollection, ids: [String]) -> Endpoint<Page<AnyRecord>>? { nil }
}

/// One request inside another's JSON body.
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
    /// For a write whose body, if it has one, is JSON.
    package func asBatchEntry() -> BatchEntry {
        BatchEntry(
            method: method, target: target, headers: headers, body: body,
            isSafeToRepeat: isSafeToRepeat || headers["Idempotency-Key"] != nil)
    }
}

extension Endpoint<Void> {
    /// Posts `{"requests":[…]}`. `targetKey` is what a request's path is called there.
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
