import Domain
import Infrastructure

/// An RFC 3339 date.
struct WireDate: Decodable {
    let value: Timestamp

    init(from decoder: any Decoder) throws {
        guard let moment = Timestamp(rfc3339: try String(from: decoder)) else { throw decoder.unusableValue }
        value = moment
    }
}

/// An id that is a string or a whole number.
struct WireID: Decodable {
    let value: String

    init(from decoder: any Decoder) throws {
        let container = try decoder.singleValueContainer()
        value = try (try? container.decode(String.self)) ?? String(container.decode(Int.self))
    }
}

// These give what `decode` gives for `WireID`, `WireDate` and `[String]`. Its way for any type takes three times as long,
// which counts where every record has several.
extension KeyedDecodingContainer<AnyKey> {
    func id(forKey key: Key) throws -> String {
        try (try? decode(String.self, forKey: key)) ?? String(decode(Int.self, forKey: key))
    }

    func timestamp(forKey key: Key) throws -> Timestamp {
        try Timestamp(rfc3339: decode(String.self, forKey: key)) ?? decode(WireDate.self, forKey: key).value
    }

    func strings(forKey key: Key) throws -> [String] {
        var list = try nestedUnkeyedContainer(forKey: key)
        var strings: [String] = []
        strings.reserveCapacity(list.count ?? 0)
        while !list.isAtEnd { strings.append(try list.decode(String.self)) }
        return strings
    }
}

extension Decoder {
    /// The error for a value of the right type that still cannot be used.
    var unusableValue: DecodingError {
        .dataCorrupted(.init(codingPath: codingPath, debugDescription: "unusable value"))
    }
}
