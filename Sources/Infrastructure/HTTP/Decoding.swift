import Foundation

extension HTTPResponse {
    /// The decoder needs tens of bytes for each value, so a body of tiny ones would cost many times its size.
    static let valueLimit = 2_000_000

    /// The body as JSON. An empty body and an unreadable one are different failures.
    public func decoded<Value: Decodable>() throws(NetworkError) -> Value { try decoded(by: Value.init) }

    /// For a shape that no one `Decodable` type has.
    public func decoded<Value>(by read: @escaping (any Decoder) throws -> Value) throws(NetworkError) -> Value {
        guard status != 204, !body.isEmpty else { throw NetworkError(.emptyBody, mayHaveBeenSaved: true) }
        guard body.count <= Self.valueLimit || body.jsonValueCount <= Self.valueLimit else {
            throw NetworkError(.decoding(.tooManyValues(limit: Self.valueLimit)), mayHaveBeenSaved: true)
        }
        do { return try body.decodedJSON(by: read) } catch {
            let isMarkup = body.first { $0 > 0x20 } == UInt8(ascii: "<")
            let failure: NetworkError.DecodingFailure =
                error.fieldPath.map { .field($0) } ?? (isMarkup ? .html : .notJSON)
            throw NetworkError(.decoding(failure), mayHaveBeenSaved: true)
        }
    }
}

extension Data {

    /// About how many values this JSON holds: each is followed by a comma or a closing bracket.
    fileprivate var jsonValueCount: Int {
        withUnsafeBytes { bytes in
            var count = 0
            var isInString = false
            var isEscaped = false
            for byte in bytes {
                switch Unicode.Scalar(byte) {
                case _ where isEscaped: isEscaped = false
                case "\\": isEscaped = true
                case "\"": isInString.toggle()
                case ",", "]", "}": count += isInString ? 0 : 1
                default: break
                }
            }
            return count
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
