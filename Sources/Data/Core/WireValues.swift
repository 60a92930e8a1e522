import Domain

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

extension Decoder {
    /// The error for a value of the right type that still cannot be used.
    var unusableValue: DecodingError {
        .dataCorrupted(.init(codingPath: codingPath, debugDescription: "unusable value"))
    }
}
