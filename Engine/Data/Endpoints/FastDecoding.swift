import StrataDomain
import StrataEndpoints
import StrataInfrastructure

// These methods give the same results as decoding a `WireID` or a `WireDate`. The generic `decode` takes three times as
// long, which matters because every record has several ids and times.
extension KeyedDecodingContainer<AnyKey> {
    func id(forKey key: Key) throws -> String {
        try (try? decode(String.self, forKey: key)) ?? String(decode(Int.self, forKey: key))
    }

    func timestamp(forKey key: Key) throws -> Timestamp {
        try Timestamp(rfc3339: decode(String.self, forKey: key)) ?? decode(WireDate.self, forKey: key).value
    }

}
