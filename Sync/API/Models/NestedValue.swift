import Foundation
import StrataStorage
import StrataSyncCore

/// A `Codable` value as a tree. Unlike JSON, the tree knows which lists are sets, so equal values have equal trees.
indirect enum NestedValue: Hashable {
    /// The JSON text of a null, a Boolean, a number or a string.
    case leaf(String)
    case list([NestedValue])
    case set(Set<NestedValue>)
    case object([String: NestedValue])

    /// The same text for all equal trees.
    var json: String {
        switch self {
        case .leaf(let text): text
        case .list(let values): "[" + values.map(\.json).joined(separator: ",") + "]"
        case .set(let members): "[" + members.map(\.json).sorted().joined(separator: ",") + "]"
        case .object(let members): JSONValue.object(members.mapValues { .encoded($0.json) }).text
        }
    }

    /// Merges objects key by key, and sets member by member. Nil stands for an absent key.
    /// - Parameter hasClash: Set if both sides have changed the same part. The result then has my part.
    static func merge(base: Self?, mine: Self?, theirs: Self?, hasClash: inout Bool) -> Self? {
        switch (base, mine, theirs) {
        case _ where mine == base: return theirs
        case _ where theirs == base || theirs == mine: return mine
        case (.set(let base), .set(let mine), .set(let theirs)):
            return .set(theirs.union(mine.subtracting(base)).subtracting(base.subtracting(mine)))
        case (.object(let base), .object(let mine), .object(let theirs)):
            var merged: [String: NestedValue] = [:]
            for key in Set(mine.keys).union(theirs.keys) {
                merged[key] = merge(base: base[key], mine: mine[key], theirs: theirs[key], hasClash: &hasClash)
            }
            return .object(merged)
        default:
            hasClash = true
            return mine
        }
    }
}

extension Codec where Value: Codable & Equatable & Sendable {
    /// Stores any value as JSON text.
    static var json: Self {
        var codec = Self(kind: ValueKind(name: "json", storage: .text, isComparedInSQL: false)) {
            .text(try NestedValue(encoding: $0).json)
        } decode: {
            $0.text.flatMap(decoded)
        }
        codec.mergeParts = { base, mine, theirs in
            (try? merged(base: base, mine: mine, theirs: theirs)) ?? (mine, hasClash: true)
        }
        return codec
    }

    private static func decoded(_ json: String) -> Value? {
        var json = json
        return try? nestedValueDecoder.decode(Value.self, from: json.withUTF8 { Data($0) })
    }

    /// Nil if one of the values, or the result, does not decode.
    private static func merged(base: FieldValue, mine: FieldValue, theirs: FieldValue) throws -> MergedValue? {
        guard let old = base.text.flatMap(decoded), let own = mine.text.flatMap(decoded),
            let other = theirs.text.flatMap(decoded)
        else { return nil }
        // A type's own `==` may ignore a difference that its JSON shows.
        if other == old || other == own { return (mine, false) }
        var hasClash = false
        let tree = try NestedValue.merge(
            base: NestedValue(encoding: old), mine: NestedValue(encoding: own), theirs: NestedValue(encoding: other),
            hasClash: &hasClash)
        guard let value = tree.flatMap({ decoded($0.json) }) else { return nil }
        return (.text(try NestedValue(encoding: value).json), hasClash)
    }
}

private let nestedValueDecoder = {
    let decoder = JSONDecoder()
    decoder.nonConformingFloatDecodingStrategy = .convertFromString(
        positiveInfinity: "inf", negativeInfinity: "-inf", nan: "nan")
    return decoder
}()
