import Foundation

// Decodes the JSON body of a response, and turns a decoding failure into a `NetworkError`.
extension HTTPResponse {
    /// The most JSON values that a body may contain. The decoder needs tens of bytes for each value, so a body with
    /// very many tiny values would use many times its own size in memory.
    static let valueLimit = 2_000_000

    /// Decodes the body as JSON. An empty body throws `emptyBody`, and an invalid body throws `decoding`.
    public func decoded<Value: Decodable>() throws(NetworkError) -> Value { try decoded(by: Value.init) }

    /// Decodes the body with a closure, for JSON that does not match a single `Decodable` type.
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

    /// Estimates the number of values in this JSON, by counting the commas and closing brackets outside strings.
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
    /// The path of the field that failed to decode, such as `data[3].price`. Nil if the error is not about one field.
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
