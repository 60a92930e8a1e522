import Foundation
import StrataCSQLite
import StrataInfrastructure

/// The collation `instant`, which compares two times chronologically, whatever format each one is written in. Other
/// texts are compared by their bytes.
package final class InstantCollation {
    /// Set when a time was compared with a text that is not a time. That comparison is meaningless, so the query must
    /// fail.
    package private(set) var textThatIsNoTime: String?
    private let instant: (String) -> Int?
    /// The length of `2027-01-05 09:30:00`. A shorter text, such as a year, may be meant as something else.
    private static let shortestFullTime = 19

    /// - Parameter instant: Converts a time to a number that sorts chronologically. Returns nil for any other text.
    package init(instant: @escaping (String) -> Int?) { self.instant = instant }

    /// The caller must keep this object alive for as long as the connection runs queries.
    func define(on database: Database) throws(StorageError) {
        try database.check(
            sqlite3_create_collation(database.handle, "instant", SQLITE_UTF8, Unmanaged.passUnretained(self).toOpaque())
            {
                this, leftCount, left, rightCount, right in
                guard let this else { return 0 }
                return Unmanaged<InstantCollation>.fromOpaque(this).takeUnretainedValue().compare(
                    UnsafeRawBufferPointer(start: left, count: Int(leftCount)),
                    UnsafeRawBufferPointer(start: right, count: Int(rightCount)))
            })
    }

    private func compare(_ left: UnsafeRawBufferPointer, _ right: UnsafeRawBufferPointer) -> Int32 {
        guard !Self.haveOneForm(left, right) else { return Self.compareBytes(left, right) }
        let texts = (String(decoding: left, as: UTF8.self), String(decoding: right, as: UTF8.self))
        switch (instant(texts.0), instant(texts.1)) {
        case (let one?, let other?): return Int32((one - other).signum())
        case (_?, nil) where left.count >= Self.shortestFullTime && !right.isEmpty: textThatIsNoTime = texts.1
        case (nil, _?) where right.count >= Self.shortestFullTime && !left.isEmpty: textThatIsNoTime = texts.0
        default: break
        }
        return Self.compareBytes(left, right)
    }

    /// Two dates, or two UTC times of the same length and format, sort correctly by their bytes. So a sort need not
    /// parse them.
    private static func haveOneForm(_ left: UnsafeRawBufferPointer, _ right: UnsafeRawBufferPointer) -> Bool {
        let utc = UInt8(ascii: "Z")
        return left.count == right.count
            && (left.count <= 10 || left[10] == right[10] && left.last == utc && right.last == utc)
    }

    private static func compareBytes(_ left: UnsafeRawBufferPointer, _ right: UnsafeRawBufferPointer) -> Int32 {
        guard let one = left.baseAddress, let other = right.baseAddress,
            case let order = memcmp(one, other, min(left.count, right.count)), order != 0
        else {
            return Int32((left.count - right.count).signum())
        }
        return order
    }
}
