import Foundation

/// A version 7 UUID. It begins with the time, so an index takes new ones at its end and not on a random page each.
public func uniqueID() -> String {
    // Milliseconds, the version, and the fraction of a millisecond. `UUID()` would open a device for each id.
    let now = Timestamp.now.microseconds
    let time = UInt64(truncatingIfNeeded: (now / 1_000) << 16 | 0x7000 | now % 1_000 * 4_096 / 1_000)
    let chance = 1 << 63 | UInt64.random(in: 0..<1 << 62)
    let bytes = unsafeBitCast((time.bigEndian, chance.bigEndian), to: uuid_t.self)
    return String(decoding: UUID(uuid: bytes).uuidString.utf8.map { $0 | 0x20 }, as: UTF8.self)
}
