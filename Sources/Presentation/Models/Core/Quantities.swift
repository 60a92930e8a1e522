import Foundation
package import StrataDomain

// Formats numbers, durations and dates for display. Foundation's formatters are not used, because they would add the
// ICU library (40 MB) to the binary.

extension Int {
    /// The number with thousands separators, such as "12,345".
    package var grouped: String {
        if self <= -1_000, self != .min { return "-" + (-self).grouped }
        return self < 1_000 ? String(self) : (self / 1_000).grouped + "," + String(1_000 + self % 1_000).dropFirst()
    }

    /// The number followed by a singular or plural noun, such as "1 item" or "2 items".
    package func counting(_ noun: String, plural: String? = nil) -> String {
        "\(grouped) \(self == 1 ? noun : plural ?? noun + "s")"
    }

    package var asBytes: String {
        guard self >= 1 << 10 else { return counting("byte") }
        return self < 1 << 20 ? "\(self >> 10) KB" : "\((Double(self) / 1_048_576).toTenths) MB"
    }
}

extension Double {
    /// The number rounded to at most one decimal, such as "0.4" or "3".
    fileprivate var toTenths: String {
        let tenths = Int((self * 10).rounded())
        return tenths % 10 == 0 ? "\(tenths / 10)" : "\(tenths / 10).\(tenths % 10)"
    }
}

extension Duration {
    /// The duration in a suitable unit, such as "0.4 s", "12 min" or "3 days".
    package var displayText: String {
        switch Swift.max(0, self / .seconds(1)) {
        case let seconds where seconds < 10: "\(seconds.toTenths) s"
        case let seconds where seconds < 180: "\(Int(seconds.rounded())) s"
        case let seconds where seconds < 7_200: "\(Int((seconds / 60).rounded())) min"
        case let seconds where seconds < 172_800: "\(Int((seconds / 3_600).rounded())) h"
        case let seconds: Int(seconds / 86_400).counting("day")
        }
    }
}

extension Timestamp {
    /// The date and time in the local time zone, such as "2026-03-01 14:05 CET".
    package var displayText: String {
        var seconds = time_t(microseconds / 1_000_000)
        var parts = tm()
        tzset()
        localtime_r(&seconds, &parts)
        var text = [UInt8](repeating: 0, count: 48)
        let length = strftime(&text, text.count, "%Y-%m-%d %H:%M %Z", &parts)
        return String(decoding: text[..<length], as: UTF8.self)
    }

    package var age: String { .now - self < .seconds(1) ? "just now" : (.now - self).displayText + " ago" }
}
