import Domain
import Endpoints
import Infrastructure

// These give what `decode` gives for `WireID`, `WireDate` and `[String]`. Its way for any type takes three times as long,
// which counts where every record has several.
extension KeyedDecodingContainer<AnyKey> {
    func id(forKey key: Key) throws -> String {
        try (try? decode(String.self, forKey: key)) ?? String(decode(Int.self, forKey: key))
    }

    func timestamp(forKey key: Key) throws -> Timestamp {
        try Timestamp(rfc3339: decode(String.self, forKey: key)) ?? decode(WireDate.self, forKey: key).value
    }

    package func strings(forKey key: Key) throws -> [String] {
        var list = try nestedUnkeyedContainer(forKey: key)
        var strings: [String] = []
        strings.reserveCapacity(list.count ?? 0)
        while !list.isAtEnd { strings.append(try list.decode(String.self)) }
        return strings
    }
}
