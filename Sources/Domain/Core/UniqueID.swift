import Foundation

/// A version 7 UUID. It begins with the time, so an index takes new ones at its end and not on a random page each.
public func uniqueID() -> String {
    var bytes = UUID().uuid
    withUnsafeMutableBytes(of: &bytes) { bytes in
        let milliseconds = Timestamp.now.microseconds / 1_000
        for index in 0..<6 { bytes[index] = UInt8(truncatingIfNeeded: milliseconds >> (40 - 8 * index)) }
        bytes[6] = bytes[6] & 0x0F | 0x70
    }
    return UUID(uuid: bytes).uuidString.lowercased()
}
