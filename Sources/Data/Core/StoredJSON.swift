import Foundation
import Infrastructure

/// Strata's own records as JSON. One that cannot be read is damaged.
enum StoredJSON {
    static func decode<Record: Decodable>(_ data: Data, at path: String) throws(StorageError) -> Record {
        do { return try JSONDecoder().decode(Record.self, from: data) } catch {
            throw StorageError(.damaged, path: path, cause: error.fieldPath ?? "not JSON")
        }
    }

    static func encode(_ record: some Encodable, for path: String, pretty: Bool = false) throws(StorageError) -> Data {
        let encoder = JSONEncoder()
        encoder.outputFormatting =
            [pretty ? .prettyPrinted : [], .sortedKeys, .withoutEscapingSlashes]
        do { return try encoder.encode(record) } catch { throw StorageError(.other, path: path, cause: "\(error)") }
    }

    static func read<Record: Decodable>(_ path: String) throws(StorageError) -> Record? {
        guard let data = try Files.readIfPresent(path) else { return nil }
        return try decode(data, at: path) as Record
    }

    static func write(_ record: some Encodable, to path: String) throws(StorageError) {
        try Files.writePrivately(try encode(record, for: path, pretty: true) + [0x0A], to: path)
    }
}
