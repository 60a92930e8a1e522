import CSQLite
package import Infrastructure

extension Database {
    /// Defines the collation `instant`, for times in UTC. SQLite's `datetime` writes `2027-01-05 09:30:00`, and JSON
    /// `2027-01-05T09:30:00.000Z`. As plain text, any time of a day in the first spelling is before all in the second.
    package func defineInstantCollation() throws(StorageError) {
        try check(
            sqlite3_create_collation(handle, "instant", SQLITE_UTF8, nil) { _, leftCount, left, rightCount, right in
                let one = SpelledTime(bytes: UnsafeRawBufferPointer(start: left, count: Int(leftCount)))
                let other = SpelledTime(bytes: UnsafeRawBufferPointer(start: right, count: Int(rightCount)))
                for place in 0..<max(SpelledTime.midnight.count, Int(max(leftCount, rightCount)))
                where one[place] != other[place] {
                    return one[place] < other[place] ? -1 : 1
                }
                return 0
            })
    }
}

/// Reads as if it had a T, every digit, and no Z.
private struct SpelledTime {
    static let midnight = Array("0000-00-00T00:00:00.000000".utf8)

    let bytes: UnsafeRawBufferPointer

    subscript(place: Int) -> UInt8 {
        let isGiven = place < bytes.count && bytes[place] != UInt8(ascii: "Z") && bytes[place] != UInt8(ascii: " ")
        return isGiven ? bytes[place] : place < Self.midnight.count ? Self.midnight[place] : UInt8(ascii: "0")
    }
}
