extension [String] {
    /// FNV-1a, cut to the 15 digits that a spreadsheet keeps. Unlike `hashValue`, it is the same in every process.
    package var checksum: Int {
        let hash = joined(separator: "\0").utf8.reduce(0xCBF2_9CE4_8422_2325 as UInt64) {
            ($0 ^ UInt64($1)) &* 0x100_0000_01B3
        }
        return Int(hash % 1_000_000_000_000_000)
    }
}
