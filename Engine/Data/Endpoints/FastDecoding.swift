import StrataDomain
import StrataEndpoints
import StrataInfrastructure

// These give what `decode` gives for `WireID` and `WireDate`. Its way for any type takes three times as long,
// which counts where every record has several.
extension KeyedDecodingContainer<AnyKey> {
    func id(forKey key: Key) throws -> String {
        try (try? decode(String.self, forKey: key)) ?? String(decode(Int.self, forKey: key))
    }

    func timestamp(forKey key: Key) throws -> Timestamp {
        try Timestamp(rfc3339: decode(String.self, forKey: key)) ?? decode(WireDate.self, forKey: key).value
    }

}
