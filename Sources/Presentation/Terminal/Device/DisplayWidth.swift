import Foundation
import StrataCEdit

enum TerminalLocale {
    /// Without a UTF-8 locale, libedit silently drops Korean and `wcwidth` knows no wide character.
    static let prepared: Void = {
        let name = setlocale(LC_CTYPE, "").map { String(cString: $0).lowercased() } ?? ""
        guard name.firstRange(of: "utf") == nil else { return }
        _ = setlocale(LC_CTYPE, "C.UTF-8") ?? setlocale(LC_CTYPE, "en_US.UTF-8")
    }()
}

extension Unicode.Scalar {
    var displayWidth: Int {
        _ = TerminalLocale.prepared
        let width = Int(wcwidth(wchar_t(value)))
        return width < 0 ? 1 : width
    }
}

extension Character {
    /// Emoji that are joined into one are drawn as one.
    var displayWidth: Int {
        if isASCII { return 1 }
        let sum = unicodeScalars.reduce(0) { $0 + $1.displayWidth }
        return unicodeScalars.first?.properties.isEmoji == true ? min(sum, 2) : sum
    }
}

extension String {
    /// How many columns a terminal gives it.
    var displayWidth: Int {
        if utf8.allSatisfy({ $0 < 0x80 }) { return utf8.count }
        // Finding characters is slow, and matters only for emoji, which are in neither of these ranges.
        let isSimple = unicodeScalars.allSatisfy {
            (0x20..<0x2000).contains($0.value) || (0x3400..<0xD800).contains($0.value)
        }
        return isSimple ? unicodeScalars.reduce(0) { $0 + $1.displayWidth } : reduce(0) { $0 + $1.displayWidth }
    }
}
