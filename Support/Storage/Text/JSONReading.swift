public import Foundation

/// Lets a closure stand in for a `Decodable` type.
private struct Decoded<Value>: DecodableWithConfiguration {
    let value: Value

    init(from decoder: any Decoder, configuration read: (any Decoder) throws -> Value) throws {
        value = try read(decoder)
    }
}

/// A key of an object whose keys are not known beforehand.
public struct AnyKey: CodingKey, ExpressibleByStringLiteral {
    /// The key as the JSON spells it.
    public let stringValue: String
    /// Always nil, since it is never an index.
    public var intValue: Int? { nil }

    /// The key with this name.
    public init(_ name: String) { stringValue = name }
    /// Lets a string literal stand for a key.
    public init(stringLiteral name: String) { stringValue = name }
    /// For the decoder. It takes any name.
    public init(stringValue: String) { self.stringValue = stringValue }
    /// Always fails, since an object has no numbered keys.
    public init?(intValue: Int) { nil }
}

extension Data {
    /// Reads the bytes as JSON with a closure. It sets no limit, and throws the decoder's or the closure's own error.
    public func decodedJSON<Value>(by read: @escaping (any Decoder) throws -> Value) throws -> Value {
        try JSONDecoder().decode(Decoded<Value>.self, from: self, configuration: read).value
    }
}

extension Decoder {
    /// The error for a value of the right type that still cannot be used.
    package var unusableValue: DecodingError {
        .dataCorrupted(.init(codingPath: codingPath, debugDescription: "unusable value"))
    }
}

extension KeyedDecodingContainer<AnyKey> {
    /// Gives what `decode([String].self)` gives, in a third of the time.
    package func strings(forKey key: Key) throws -> [String] {
        var list = try nestedUnkeyedContainer(forKey: key)
        var strings: [String] = []
        strings.reserveCapacity(list.count ?? 0)
        while !list.isAtEnd { strings.append(try list.decode(String.self)) }
        return strings
    }
}
