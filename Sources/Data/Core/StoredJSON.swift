import Foundation
package import StrataInfrastructure

/// Reads and writes the app's own JSON files. A file that cannot be decoded is reported as damaged.
package enum StoredJSON {
    static func decode<Value: Decodable>(_ data: Data, at path: String) throws(StorageError) -> Value {
        do { return try JSONDecoder().decode(Value.self, from: data) } catch {
            throw StorageError(.damaged, path: path, cause: error.fieldPath ?? "not JSON")
        }
    }

    static func encode(_ value: some Encodable, for path: String, pretty: Bool = false) throws(StorageError) -> Data {
        let encoder = JSONEncoder()
        encoder.outputFormatting =
            [pretty ? .prettyPrinted : [], .sortedKeys, .withoutEscapingSlashes]
        do { return try encoder.encode(value) } catch { throw StorageError(.other, path: path, cause: "\(error)") }
    }

    static func read<Value: Decodable>(_ path: String) throws(StorageError) -> Value? {
        guard let data = try Files.readIfPresent(path) else { return nil }
        return try decode(data, at: path) as Value
    }

    package static func write(_ value: some Encodable, to path: String) throws(StorageError) {
        try Files.writePrivately(try encode(value, for: path, pretty: true) + [0x0A], to: path)
    }
}
