import Foundation

/// A moment, exact to the microsecond, so that records sort on this device as they do on the server.
///
/// It reads RFC 3339 itself and writes it too: Foundation's ISO 8601 style accepts 30 February and trailing junk,
/// refuses a lower-case `t`, and cuts a fraction to milliseconds.
public struct Timestamp: Hashable, Comparable, Codable, Sendable {
    /// Since the start of 1970 in UTC, and negative before that.
    public let microseconds: Int

    /// Counts from the start of 1970 in UTC.
    public init(microseconds: Int) { self.microseconds = microseconds }

    /// By this machine's clock, which may be set back and may disagree with the server's.
    public static var now: Timestamp { Timestamp(microseconds: Int(Date().timeIntervalSince1970 * 1e6)) }

    /// The earlier moment is the lesser.
    public static func < (left: Timestamp, right: Timestamp) -> Bool { left.microseconds < right.microseconds }

    /// The time from `right` to `left`, which is negative if `left` is earlier.
    public static func - (left: Timestamp, right: Timestamp) -> Duration {
        .microseconds(left.microseconds - right.microseconds)
    }

    /// As real servers write it, the zone may also be `+0000` or `+00`. With none, the time is UTC.
    public init?(rfc3339 text: String) {
        var text = text
        guard let moment = text.withUTF8(Timestamp.init(utf8:)) else { return nil }
        self = moment
    }

    private init?(utf8: UnsafeBufferPointer<UInt8>) {
        var rest = utf8[...]
        func skip(_ choices: StaticString) -> Bool {
            guard let next = rest.first, choices.withUTF8Buffer({ $0.contains(next) }) else { return false }
            rest = rest.dropFirst()
            return true
        }
        func number(_ digits: Int, in range: ClosedRange<Int>) -> Int? {
            let field = rest.prefix(digits)
            guard field.count == digits, field.allSatisfy(\.isDigit) else { return nil }
            rest = rest.dropFirst(digits)
            return range.contains(field.digitValue) ? field.digitValue : nil
        }

        guard let year = number(4, in: 0...9999), skip("-"), let month = number(2, in: 1...12), skip("-") else {
            return nil
        }
        let firstDay = Self.daysSince1970(year: year, month: month)
        let length = Self.daysSince1970(year: year, month: month + 1) - firstDay
        guard let day = number(2, in: 1...length), skip("Tt "), let hour = number(2, in: 0...23), skip(":"),
            let minute = number(2, in: 0...59), skip(":"), let second = number(2, in: 0...60)
        else { return nil }

        var fraction = 0
        if skip(".") {
            let digits = rest.prefix(while: \.isDigit)
            guard !digits.isEmpty else { return nil }
            fraction = (min(digits.count, 6)..<6).reduce(digits.prefix(6).digitValue) { value, _ in value * 10 }
            rest = rest.dropFirst(digits.count)
        }
        var offset = 0
        if !rest.isEmpty, !skip("Zz") {
            let sign = rest.first == UInt8(ascii: "-") ? -1 : 1
            guard skip("+-"), let hours = number(2, in: 0...23) else { return nil }
            let hasMinutes = skip(":") || !rest.isEmpty
            guard let minutes = hasMinutes ? number(2, in: 0...59) : 0 else { return nil }
            offset = sign * (hours * 60 + minutes)
        }
        guard rest.isEmpty else { return nil }
        let minutes = ((firstDay + day - 1) * 24 + hour) * 60 + minute - offset
        microseconds = (minutes * 60 + second) * 1_000_000 + fraction
    }

    /// The moment in UTC, with no, three or six decimals, as it needs.
    public var rfc3339: String {
        let fraction = (microseconds % 1_000_000 + 1_000_000) % 1_000_000
        var seconds = time_t((microseconds - fraction) / 1_000_000)
        var parts = tm()
        gmtime_r(&seconds, &parts)
        return String(unsafeUninitializedCapacity: 27) { text in
            var count = 0
            func put(_ number: some BinaryInteger, digits: Int, then mark: Unicode.Scalar) {
                var rest = Int(number).magnitude
                for place in (count..<count + digits).reversed() {
                    text[place] = UInt8(ascii: "0") + UInt8(rest % 10)
                    rest /= 10
                }
                text[count + digits] = UInt8(ascii: mark)
                count += digits + 1
            }
            put(parts.tm_year + 1900, digits: 4, then: "-")
            put(parts.tm_mon + 1, digits: 2, then: "-")
            put(parts.tm_mday, digits: 2, then: "T")
            put(parts.tm_hour, digits: 2, then: ":")
            put(parts.tm_min, digits: 2, then: ":")
            put(parts.tm_sec, digits: 2, then: fraction == 0 ? "Z" : ".")
            if fraction % 1_000 != 0 {
                put(fraction, digits: 6, then: "Z")
            } else if fraction != 0 {
                put(fraction / 1_000, digits: 3, then: "Z")
            }
            return count
        }
    }

    /// Years start in March here, which puts the leap day last, and are shifted by one 400-year cycle to stay positive.
    private static func daysSince1970(year: Int, month: Int) -> Int {
        let months = (year + 400) * 12 + month - 3
        let years = months / 12
        return years * 365 + years / 4 - years / 100 + years / 400 + (153 * (months % 12) + 2) / 5 - 865_565
    }
}

extension UInt8 {
    package var isDigit: Bool { (UInt8(ascii: "0")...UInt8(ascii: "9")).contains(self) }
}

extension Sequence<UInt8> {
    /// The number that these ASCII digits spell.
    package var digitValue: Int { reduce(0) { $0 * 10 + Int($1 - UInt8(ascii: "0")) } }
}

extension Timestamp {
    /// Stands for a time that a server does not keep.
    public static let notGiven = Timestamp(microseconds: -1)

    /// Nil for `notGiven`.
    public var ifGiven: Timestamp? { self == .notGiven ? nil : self }
}
