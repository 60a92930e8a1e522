import Foundation

extension HTTPResponse {
    /// The body as JSON. An empty body and an unreadable one are different failures.
    public func decoded<Value: Decodable>() throws(NetworkError) -> Value {
        guard status != 204, !body.isEmpty else { throw NetworkError(.emptyBody, mayHaveLanded: true) }
        do { return try JSONDecoder().decode(Value.self, from: body) } catch {
            let isMarkup = body.first { $0 > 0x20 } == UInt8(ascii: "<")
            let failure: NetworkError.DecodingFailure =
                error.fieldPath.map { .field($0) } ?? (isMarkup ? .html : .notJSON)
            throw NetworkError(.decoding(failure), mayHaveLanded: true)
        }
    }
}

extension Error {
    /// The field that a decoding error is about, as in `data[3].price`. Nil when the whole text is at fault.
    public var fieldPath: String? {
        let keys: [any CodingKey] =
            switch self as? DecodingError {
            case .keyNotFound(let key, let context): context.codingPath + [key]
            case .typeMismatch(_, let context), .valueNotFound(_, let context), .dataCorrupted(let context):
                context.codingPath
            default: []
            }
        let path = keys.map { key in key.intValue.map { "[\($0)]" } ?? ".\(key.stringValue)" }.joined()
        return path.isEmpty ? nil : String(path.trimmingPrefix("."))
    }
}
