import Foundation
package import StrataValues

/// Parses and formats times in the local time zone.
package struct LocalTime {
    package enum Fault: Error, Equatable {
        case notATime
        /// This local time does not exist, because the clocks go forward, as when daylight saving time starts.
        case skippedTime
        /// This local time occurs twice, because the clocks go back. The texts give both times with their UTC offsets.
        case repeatedTime([String])
    }

    private static let day = 86_400

    /// How many seconds the clock is ahead of UTC, at a moment in seconds since 1970.
    var offset: (Int) -> Int = { Self.parts(at: $0).tm_gmtoff }

    /// The zone's abbreviation, such as CET, at a moment in seconds since 1970.
    var zoneName: (Int) -> String = { seconds in Self.parts(at: seconds).tm_zone.map { String(cString: $0) } ?? "" }

    private static func parts(at seconds: Int) -> tm {
        var seconds = time_t(seconds)
        var parts = tm()
        tzset()
        localtime_r(&seconds, &parts)
        return parts
    }

    /// The span that a typed time means: a whole minute, or a whole second if the text has seconds.
    package func span(typed text: String) throws(Fault) -> Range<Timestamp> {
        let start = try moment(typed: text)
        let hasSeconds = Self.clockTime(in: text).count { $0 == ":" } > 1
        return start..<start.adding(seconds: hasSeconds ? 1 : 60)
    }

    private static func clockTime(in text: String) -> Substring {
        text.dropFirst(11).prefix { $0.isNumber || $0 == ":" || $0 == "." }
    }

    /// Reads `2027-01-05 09:30`. Seconds may follow, and then `Z`, `UTC`, an offset or the local zone's name. With
    /// none of those, the time is local.
    package func moment(typed text: String) throws(Fault) -> Timestamp {
        var time = Self.clockTime(in: text)
        var zone = text.dropFirst(11 + time.count).trimmed.uppercased()
        if ["UTC", "GMT"].contains(zone) { zone = "Z" }
        let isName = zone != "Z" && zone.allSatisfy(\.isLetter)
        // Spreadsheets write 9:30 without a leading zero.
        if time.dropFirst().first == ":" { time = "0" + time }
        let whole = text.prefix(11) + time + (time.count == 5 ? ":00" : "") + (isName ? "" : zone)
        guard let written = Timestamp(rfc3339: String(whole)), Self.years.contains(written) else {
            throw .notATime
        }
        guard isName else { return written }
        let moments = moments(showing: written).filter { zone.isEmpty || zoneName($0.seconds).uppercased() == zone }
        guard zone.isEmpty || !moments.isEmpty else { throw .notATime }
        guard let moment = moments.first else { throw .skippedTime }
        guard moments.count == 1 else { throw .repeatedTime(moments.map(self.text)) }
        return moment
    }

    /// Formats a time so that `moment(typed:)` can parse it. Seconds are included only if they are not zero, and the
    /// UTC offset only if the local time occurs twice.
    package func text(of moment: Timestamp) -> String {
        let ahead = offset(moment.seconds)
        let clock = moment.adding(seconds: ahead)
        let written = clock.rfc3339.dropLast()
        let time = written.dropFirst(11)
        let text = written.prefix(10) + " " + (time.count == 8 && time.hasSuffix(":00") ? time.prefix(5) : time)
        guard moments(showing: clock).count > 1 else { return String(text) }
        let hoursAndMinutes = Timestamp(microseconds: abs(ahead) * 1_000_000).rfc3339.dropFirst(11).prefix(5)
        return String(text) + (ahead < 0 ? "-" : "+") + hoursAndMinutes
    }

    /// Converts a timestamp to a date, for a server that has no date-only type. Strata writes a date as midnight in
    /// UTC. Any other time was picked on the server's admin page, which uses the local time zone.
    package func date(storedAs moment: Timestamp) -> CalendarDate? {
        let clock = moment.seconds % Self.day == 0 ? moment : moment.adding(seconds: offset(moment.seconds))
        return CalendarDate(String(clock.rfc3339.prefix(10)))
    }

    /// The span from the start of a local day to the start of the next day. Nil if the text is not a date.
    package func day(_ text: String) -> Range<Timestamp>? {
        guard CalendarDate(text) != nil, let midnight = Timestamp(rfc3339: text + "T00:00:00Z") else { return nil }
        // If a clock change skips midnight, the day starts at the moment of that change.
        func start(_ clock: Timestamp) -> Timestamp {
            moments(showing: clock).first ?? clock.adding(seconds: -offset(clock.seconds - Self.day))
        }
        return start(midnight)..<start(midnight.adding(seconds: Self.day))
    }

    /// The moments at which the local clock shows this time: usually one, none if the clocks go forward past it, and
    /// two if they go back. `clock` is the local time, written as if it were UTC.
    private func moments(showing clock: Timestamp) -> [Timestamp] {
        let offsets = Set([-Self.day, Self.day].map { offset(clock.seconds + $0) })
        return offsets.filter { offset(clock.seconds - $0) == $0 }.map { clock.adding(seconds: -$0) }.sorted()
    }

    /// The timestamps whose year has four digits in every time zone.
    private static let years =
        Timestamp(microseconds: -62_135_510_400_000_000)...Timestamp(microseconds: 253_402_214_400_000_000)
}

extension LocalTime {
    /// The zone of this machine.
    package static var system: LocalTime { LocalTime() }
}

extension Timestamp {
    fileprivate var seconds: Int { (microseconds - (microseconds < 0 ? 999_999 : 0)) / 1_000_000 }

    package var wholeSecond: Timestamp { Timestamp(microseconds: seconds * 1_000_000) }

    package func adding(seconds: Int) -> Timestamp { Timestamp(microseconds: microseconds + seconds * 1_000_000) }
}
