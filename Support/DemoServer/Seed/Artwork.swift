import Foundation
import StrataInfrastructure

/// Draws the PNG pictures of the demo catalogue: a sun over hills. The colours and shapes are derived from the item's
/// name.
enum Artwork {
    private static let (width, height) = (144, 96)

    static func png(for name: String) -> [UInt8] {
        let dice = Digest.sha256(Array(name.utf8))
        let sky: [UInt8] = [250, 235, 205, 255, 190, 90]
        let hills = (0..<4).flatMap { layer in dice[..<3].map { UInt8(Int($0 / 2 + 110) * (5 - layer) / 5) } }
        let shape = dice.map(Double.init)
        var rows: [UInt8] = []
        for y in 0..<height {
            rows.append(0)  // No filter.
            for x in 0..<width { rows.append(colour(x: Double(x), y: Double(y), dice: shape)) }
        }
        // The PNG uses 8-bit indexed colour, and its pixels are in one uncompressed deflate block.
        let header = bigEndian(width) + bigEndian(height) + [8, 3, 0, 0, 0]
        let length = Array(bigEndian(rows.count).suffix(2).reversed())
        let stream = [0x78, 0x01, 0x01] + length + length.map(~) + rows + bigEndian(adler32(rows))
        let chunks = [("IHDR", header), ("PLTE", sky + hills), ("IDAT", stream), ("IEND", [])]
        return [0x89] + "PNG\r\n\u{1A}\n".utf8
            + chunks.flatMap { name, body in
                bigEndian(body.count) + name.utf8 + body + bigEndian(crc32(name.utf8 + body))
            }
    }

    private static func colour(x: Double, y: Double, dice: [Double]) -> UInt8 {
        for layer in [3, 2, 1, 0] {
            let ridge = 42 + Double(layer) * 13 + 7 * sin(x / (13 + dice[3 + layer] / 16) + dice[7 + layer])
            if y > ridge { return UInt8(2 + layer) }
        }
        return hypot(x - 20 - dice[11] * 0.4, y - 24) < 13 ? 1 : 0
    }

    private static func bigEndian(_ number: Int) -> [UInt8] {
        [24, 16, 8, 0].map { UInt8(truncatingIfNeeded: number >> $0) }
    }

    private static func adler32(_ bytes: [UInt8]) -> Int {
        var sum = 1
        var sumOfSums = 0
        for byte in bytes {
            sum = (sum + Int(byte)) % 65_521
            sumOfSums = (sumOfSums + sum) % 65_521
        }
        return sumOfSums << 16 | sum
    }

    private static let crcTable = (0..<256).map { (0..<8).reduce($0) { crc, _ in crc >> 1 ^ (crc & 1) * 0xEDB8_8320 } }

    private static func crc32(_ bytes: [UInt8]) -> Int {
        bytes.reduce(0xFFFF_FFFF) { crcTable[($0 ^ Int($1)) & 0xFF] ^ $0 >> 8 } ^ 0xFFFF_FFFF
    }
}
