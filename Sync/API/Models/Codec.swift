import Foundation
import StrataSyncCore

/// How the values of one Swift type are stored.
struct ValueKind {
    /// Stored with the data, to notice when a field has got another type. It must never change.
    let name: String
    let storage: FieldInfo.Storage
    /// Whether SQLite's `=` on stored values agrees with Swift's `==`.
    var isComparedInSQL = true
    /// Whether SQLite's order of stored values agrees with Swift's `<`.
    var isSortedInSQL = false
    var isOptional = false
    /// For a reference, the collection that it refers to.
    var target: String?
}

struct UnstorableValue: Error {
    static let notANumber = UnstorableValue(reason: "It is not a number (NaN).")
    let reason: String
}

/// Converts between a Swift value and the core's `FieldValue`.
struct Codec<Value> {
    var kind: ValueKind
    let encode: (Value) throws -> FieldValue
    /// Returns nil if the stored value does not fit the type.
    let decode: (FieldValue) -> Value?
    /// Decodes into a variable, and returns false if the stored value does not fit. In generic code this is faster than
    /// `decode`, because it returns no optional.
    let assign: (FieldValue, inout Value) -> Bool
    var mergeParts: FieldInfo.PartMerger?

    init(kind: ValueKind, encode: @escaping (Value) throws -> FieldValue, decode: @escaping (FieldValue) -> Value?) {
        self.kind = kind
        self.encode = encode
        self.decode = decode
        assign = { stored, variable in
            guard let value = decode(stored) else { return false }
            variable = value
            return true
        }
    }

    /// The codec for a type that is stored without JSON. Nil for any other type.
    static var native: Codec? {
        func own<Other: NativeValue>(_: Other.Type) -> Codec? { Other.nativeCodec as? Codec }
        func raw<Other: RawRepresentable>(_: Other.Type) -> Codec? {
            var codec = Codec<Other.RawValue>.native?.map(to: Other.self, \.rawValue, Other.init)
            // An enum can define an order of its own.
            codec?.kind.isSortedInSQL = false
            return codec as? Codec
        }
        if let type = Value.self as? any NativeValue.Type { return own(type) }
        guard let type = Value.self as? any RawRepresentable.Type else { return nil }
        return raw(type)
    }

    var optional: Codec<Value?> {
        var kind = kind
        kind.isOptional = true
        return Codec<Value?>(kind: kind) {
            try $0.map(encode) ?? .empty
        } decode: { stored in
            if case .empty = stored { .some(nil) } else { decode(stored).map(Optional.some) }
        }
    }

    fileprivate func map<Other>(
        to _: Other.Type, named name: String? = nil, _ unwrap: @escaping (Other) throws -> Value,
        _ wrap: @escaping (Value) -> Other?
    ) -> Codec<Other> {
        let kind = ValueKind(
            name: name ?? kind.name, storage: kind.storage, isComparedInSQL: kind.isComparedInSQL,
            isSortedInSQL: kind.isSortedInSQL, isOptional: kind.isOptional)
        return Codec<Other>(kind: kind, encode: { try encode(unwrap($0)) }, decode: { decode($0).flatMap(wrap) })
    }
}

extension Codec<String> {
    fileprivate static var text: Self {
        Self(
            kind: ValueKind(name: "text", storage: .text, isSortedInSQL: true), encode: { .text($0) },
            decode: { $0.text })
    }
}

extension Codec<Int> {
    fileprivate static var integer: Self {
        Self(
            kind: ValueKind(name: "integer", storage: .number, isSortedInSQL: true), encode: { .number($0) },
            decode: { $0.number })
    }
}

extension Codec<Double> {
    /// A `Double` is stored as an integer with the same bits, so no digit is lost. For a negative value, the integer
    /// is negated instead, which keeps the order.
    fileprivate static var real: Self {
        Codec<Int>.integer.map(to: Double.self, named: "real") { value in
            guard !value.isNaN else { throw UnstorableValue.notANumber }
            let bits = Int(value.magnitude.bitPattern)
            return value < 0 ? -bits : bits
        } _: { stored in
            let magnitude = Double(bitPattern: UInt64(stored.magnitude))
            return stored < 0 ? -magnitude : magnitude
        }
    }
}

private protocol NativeValue {
    static var nativeCodec: Codec<Self>? { get }
}

extension String: NativeValue {
    fileprivate static var nativeCodec: Codec<String>? { .text }
}

extension UUID: NativeValue {
    fileprivate static var nativeCodec: Codec<UUID>? {
        Codec.text.map(to: UUID.self, named: "uuid", \.uuidString, UUID.init(uuidString:))
    }
}

extension Int: NativeValue {
    fileprivate static var nativeCodec: Codec<Int>? { .integer }
}

extension Int64: NativeValue {
    fileprivate static var nativeCodec: Codec<Int64>? { Codec.integer.map(to: Int64.self, { Int($0) }, { Int64($0) }) }
}

extension Bool: NativeValue {
    fileprivate static var nativeCodec: Codec<Bool>? {
        Codec.integer.map(to: Bool.self, named: "bool", { $0 ? 1 : 0 }, { $0 != 0 })
    }
}

extension Double: NativeValue {
    fileprivate static var nativeCodec: Codec<Double>? { .real }
}

extension Date: NativeValue {
    fileprivate static var nativeCodec: Codec<Date>? {
        Codec.real.map(
            to: Date.self, named: "date", \.timeIntervalSinceReferenceDate, Date.init(timeIntervalSinceReferenceDate:))
    }
}

/// A list of texts, such as tags, is common, and reading it as JSON would take longer than reading the rest of its row.
extension [String]: NativeValue {
    fileprivate static var nativeCodec: Codec<[String]>? {
        Codec(
            kind: ValueKind(name: "texts", storage: .list, isComparedInSQL: false), encode: { .list($0) },
            decode: { $0.list })
    }
}

extension Optional: NativeValue {
    fileprivate static var nativeCodec: Codec<Self>? {
        Codec<Wrapped>.native.flatMap { $0.kind.isOptional ? nil : $0.optional }
    }
}

extension Reference {
    static var codec: Codec<Self> {
        Codec(kind: kind("reference", .text), encode: { .text($0.id) }, decode: { $0.text.map(Self.init) })
    }

    static var setCodec: Codec<Set<Self>> {
        var kind = kind("references", .list)
        kind.isComparedInSQL = false
        return Codec(kind: kind) {
            .list($0.map(\.id).sorted())
        } decode: {
            $0.list.map { Set($0.map(Self.init)) }
        }
    }

    private static func kind(_ name: String, _ storage: FieldInfo.Storage) -> ValueKind {
        ValueKind(name: "\(name):\(Target.collectionName)", storage: storage, target: Target.collectionName)
    }
}
