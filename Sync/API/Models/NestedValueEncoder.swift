import Foundation
import StrataStorage

// `JSONEncoder` writes a set as a list in random order, so its output can be neither compared nor merged. This encoder
// makes the same JSON values, and marks the sets.

extension NestedValue {
    init(encoding value: some Encodable) throws {
        if let leaf = try Self.leafText(of: value) {
            self = .leaf(leaf)
            return
        }
        let encoder = TreeEncoder()
        try value.encode(to: encoder)
        self = encoder.tree
        guard case .list(let elements) = self else { return }
        if value is any SetType { self = .set(Set(elements)) }
        // A dictionary whose keys are not texts is encoded as a list of keys and values, in random order.
        if value is any DictionaryType {
            let pairs = stride(from: 0, to: elements.count, by: 2).map { Array(elements[$0...].prefix(2)) }
            self = .list(pairs.map { ($0[0].json, $0) }.sorted { $0.0 < $1.0 }.flatMap(\.1))
        }
    }

    /// The JSON for each type that `JSONDecoder` reads as a single value. Nil for any other type.
    private static func leafText<Value>(of value: Value) throws -> String? {
        // A cast would also look inside an optional, which must be encoded by its own `encode`.
        func exactly<Other>(_: Other.Type) -> Other? { type(of: value as Any) == Other.self ? value as? Other : nil }
        if let text = exactly(String.self) { return JSONValue.string(text).text }
        if let flag = exactly(Bool.self) { return String(flag) }
        if let number = exactly(Double.self) { return try text(of: number) }
        if let number = exactly(Float.self) { return try text(of: number) }
        if let number = exactly(Decimal.self) {
            guard !number.isNaN else { throw UnstorableValue.notANumber }
            return number.description
        }
        if let data = exactly(Data.self) { return JSONValue.string(data.base64EncodedString()).text }
        if let url = exactly(URL.self) { return JSONValue.string(url.absoluteString).text }
        return type(of: value as Any) is any BinaryInteger.Type ? "\(value)" : nil
    }

    private static func text(of number: some FloatingPoint) throws -> String {
        guard !number.isNaN else { throw UnstorableValue.notANumber }
        return number.isFinite ? "\(number)" : "\"\(number)\""
    }
}

private protocol SetType {}
extension Set: SetType {}
private protocol DictionaryType {}
extension Dictionary: DictionaryType {}

/// One node of the tree. It is its own container, and the last kind of container that is requested decides its shape.
private final class TreeEncoder: Encoder {
    let codingPath: [any CodingKey] = []
    let userInfo: [CodingUserInfoKey: Any] = [:]
    var single: NestedValue?
    var elements: [TreeEncoder]?
    var members: [String: TreeEncoder] = [:]

    init(_ single: NestedValue? = nil) { self.single = single }

    var tree: NestedValue { single ?? elements.map { .list($0.map(\.tree)) } ?? .object(members.mapValues(\.tree)) }

    func container<Key>(keyedBy: Key.Type) -> KeyedEncodingContainer<Key> { KeyedEncodingContainer(Keyed(node: self)) }
    func singleValueContainer() -> any SingleValueEncodingContainer { Single(node: self) }

    func unkeyedContainer() -> any UnkeyedEncodingContainer {
        elements = elements ?? []
        return Unkeyed(node: self)
    }
}

private struct Single: SingleValueEncodingContainer {
    let codingPath: [any CodingKey] = []
    let node: TreeEncoder

    func encodeNil() { node.single = .leaf("null") }
    func encode(_ value: some Encodable) throws { node.single = try NestedValue(encoding: value) }
}

private struct Unkeyed: UnkeyedEncodingContainer {
    let codingPath: [any CodingKey] = []
    let node: TreeEncoder
    var count: Int { node.elements?.count ?? 0 }

    func encodeNil() { node.elements?.append(TreeEncoder(.leaf("null"))) }
    func encode(_ value: some Encodable) throws { node.elements?.append(TreeEncoder(try NestedValue(encoding: value))) }
    func nestedContainer<Key>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> {
        superEncoder().container(keyedBy: type)
    }
    func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer { superEncoder().unkeyedContainer() }

    func superEncoder() -> any Encoder {
        let child = TreeEncoder()
        node.elements?.append(child)
        return child
    }
}

private struct Keyed<Key: CodingKey>: KeyedEncodingContainerProtocol {
    let codingPath: [any CodingKey] = []
    let node: TreeEncoder

    func encodeNil(forKey key: Key) { node.members[key.stringValue] = TreeEncoder(.leaf("null")) }

    func encode(_ value: some Encodable, forKey key: Key) throws {
        node.members[key.stringValue] = TreeEncoder(try NestedValue(encoding: value))
    }

    func nestedContainer<Other>(keyedBy type: Other.Type, forKey key: Key) -> KeyedEncodingContainer<Other> {
        child(key.stringValue).container(keyedBy: type)
    }

    func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer {
        child(key.stringValue).unkeyedContainer()
    }
    func superEncoder() -> any Encoder { child("super") }
    func superEncoder(forKey key: Key) -> any Encoder { child(key.stringValue) }

    private func child(_ name: String) -> TreeEncoder {
        let child = node.members[name] ?? TreeEncoder()
        node.members[name] = child
        return child
    }
}
