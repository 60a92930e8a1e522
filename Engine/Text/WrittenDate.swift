import StrataValues

/// A date as a spreadsheet saves it, with or without a time: `15.01.2027 09:30`, `1/15/2027 9:30 AM`, `2027/01/15` or
/// `15 Jan 2027`. Only a file may write a date in these ways, since only a whole column can show what `03/02` means.
package struct WrittenDate {
    package enum Order { case dayFirst, monthFirst }

    private static let months = [
        "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
        "december",
    ]

    /// The date under each order. An order that gives an invalid date is left out.
    private var days: [Order: CalendarDate] = [:]
    /// The time on the 24-hour clock, with any time zone that follows it. Nil if the text has only a date.
    private let time: String?
    /// True if the year has only two digits. The century is then unknown, and so is which part is the year, so `days`
    /// is empty.
    package let hasShortYear: Bool

    package init?(_ text: String) {
        var rest = text.trimmed[...]
        var parts: [Substring] = []
        while parts.count < 3 {
            rest = rest.drop { "./-,".contains($0) || $0.isWhitespace }
            let part = rest.first?.isLetter == true ? rest.prefix(while: \.isLetter) : rest.prefix(while: \.isNumber)
            guard !part.isEmpty else { return nil }
            parts.append(part)
            rest = rest.dropFirst(part.count)
        }
        rest = rest.drop { $0 == "," || $0.isWhitespace }
        time = rest.isEmpty ? nil : Self.onTwentyFourHourClock(rest)
        hasShortYear = parts.allSatisfy { $0.count <= 2 || Self.month(named: $0) != nil }
        guard !hasShortYear else { return }

        if parts[0].count == 4, Int(parts[0]) != nil {
            let day = Self.date(year: parts[0], month: parts[1], day: parts[2])
            (days[.dayFirst], days[.monthFirst]) = (day, day)
        } else {
            days[.dayFirst] = Self.date(year: parts[2], month: parts[1], day: parts[0])
            days[.monthFirst] = Self.date(year: parts[2], month: parts[0], day: parts[1])
        }
        if days.isEmpty { return nil }
    }

    /// The order, if only one order gives a valid date, as for `15.01.2027`.
    package var order: Order? { days.count == 1 ? days.keys.first : nil }

    /// The date in the format that a user would type. Nil if the date is ambiguous and `order` is nil.
    package func typedText(withTime: Bool, order: Order?) -> String? {
        guard let day = Set(days.values).count == 1 ? days.values.first : order.flatMap({ days[$0] }) else {
            return nil
        }
        if withTime {
            return time.map { "\(day) \($0)" } ?? LocalTime().day(day.description)?.lowerBound.rfc3339
        }
        // Drop a time of midnight. Keep any other time, so that the date field rejects the value.
        guard let time, !time.allSatisfy({ "0:".contains($0) }) else { return day.description }
        return "\(day) \(time)"
    }

    private static func date(year: Substring, month: Substring, day: Substring) -> CalendarDate? {
        guard let month = Int(month) ?? Self.month(named: month), let day = Int(day) else { return nil }
        return CalendarDate("\(year)-\(month < 10 ? "0" : "")\(month)-\(day < 10 ? "0" : "")\(day)")
    }

    private static func month(named name: Substring) -> Int? {
        name.count < 3 ? nil : months.firstIndex { $0.hasPrefix(name.lowercased()) }.map { $0 + 1 }
    }

    private static func onTwentyFourHourClock(_ time: Substring) -> String {
        let half = time.suffix(2).uppercased()
        let digits = time.prefix(while: \.isNumber)
        guard ["AM", "PM"].contains(half), let hour = Int(digits), (1...12).contains(hour) else { return String(time) }
        return String(hour % 12 + (half == "PM" ? 12 : 0)) + time.dropFirst(digits.count).dropLast(2).trimmed
    }
}
