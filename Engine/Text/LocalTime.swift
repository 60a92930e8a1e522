import Foundation
package import StrataValues

/// Reads and writes times as the clock on the wall shows them.
package struct LocalTime {
    package enum Fault: Error, Equatable {
        case notATime
        /// The clocks are put forward past this time.
        case skippedTime
        /// The clocks are put back, so this time comes twice. The texts tell the two apart.
        case repeatedTime([String])
    }

    private static let day = 86_400

    /// How many seconds the clock is ahead of UTC, at a moment in seconds since 1970.
    var offset: (Int) -> Int = { Self.parts(at: $0).tm_gmtoff }

    /// What the zone is called at a moment in seconds since 1970, such as CET.
    var zoneName: (Int) -> String = { seconds in Self.parts(at: seconds).tm_zone.map { String(cString: $0) } ?? "" }

    private static func parts(at seconds: Int) -> tm {
        var seconds = time_t(seconds)
        var parts = tm()
        tzset()
        localtime_r(&seconds, &parts)
        return parts
    }

    /// The moments that a typed time stands for: a whole minute, or a whole second if it has seconds.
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
        // Spreadsheets write 9:30.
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

    /// As `moment` reads it: with seconds only if it has any, and with an offset only if the clock shows it twice.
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

    /// The day in a field of a server that has no type for days. Strata writes a day as its midnight in UTC. Any other
    /// time was picked on the server's admin page, which shows it in the local zone.
    package func date(storedAs moment: Timestamp) -> CalendarDate? {
        let clock = moment.seconds % Self.day == 0 ? moment : moment.adding(seconds: offset(moment.seconds))
        return CalendarDate(String(clock.rfc3339.prefix(10)))
    }

    /// The first moment of a local day, and that of the next. Nil for a text that is no date.
    package func day(_ text: String) -> Range<Timestamp>? {
        guard CalendarDate(text) != nil, let midnight = Timestamp(rfc3339: text + "T00:00:00Z") else { return nil }
        // Where the clock skips midnight, the day begins as it does so.
        func start(_ clock: Timestamp) -> Timestamp {
            moments(showing: clock).first ?? clock.adding(seconds: -offset(clock.seconds - Self.day))
        }
        return start(midnight)..<start(midnight.adding(seconds: Self.day))
    }

    /// None where the clock is put forward, and two where it is put back. `clock` is what it shows, read as UTC.
    private func moments(showing clock: Timestamp) -> [Timestamp] {
        let offsets = Set([-Self.day, Self.day].map { offset(clock.seconds + $0) })
        return offsets.filter { offset(clock.seconds - $0) == $0 }.map { clock.adding(seconds: -$0) }.sorted()
    }

    /// Those that have four digits in any zone.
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
