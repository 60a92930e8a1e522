import StrataValues

/// A day, with no time or zone.
public struct CalendarDate: Sendable, Hashable, Comparable, CustomStringConvertible {
    /// The first day of 1970, to use as a field's default.
    public static let first = CalendarDate(checked: "1970-01-01")
    /// The date in the form `2026-03-01`. Sorting these texts also sorts the dates.
    public let description: String

    /// Nil unless the text is a real day, written as in 2026-03-01.
    public init?(_ text: String) {
        guard text.utf8.count == 10, Timestamp(rfc3339: text + "T00:00:00Z") != nil else { return nil }
        description = text
    }

    private init(checked text: String) { description = text }

    /// The earlier day comes first.
    public static func < (left: Self, right: Self) -> Bool { left.description < right.description }

}
