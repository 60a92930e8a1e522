import Foundation
import StrataCEdit

/// Switches the C library to a UTF-8 locale, the first time that `prepared` is read.
enum TerminalLocale {
    /// Without a UTF-8 locale, libedit silently drops non-ASCII text such as Korean, and `wcwidth` does not recognize
    /// wide characters.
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
    /// Several emoji that are joined into one character are drawn as one emoji, two columns wide.
    var displayWidth: Int {
        if isASCII { return 1 }
        let sum = unicodeScalars.reduce(0) { $0 + $1.displayWidth }
        return unicodeScalars.first?.properties.isEmoji == true ? min(sum, 2) : sum
    }
}

extension String {
    /// The number of columns that the string takes in a terminal.
    var displayWidth: Int {
        if utf8.allSatisfy({ $0 < 0x80 }) { return utf8.count }
        // Splitting a string into `Character`s is slow. It is needed only for emoji, which are outside these ranges.
        let isSimple = unicodeScalars.allSatisfy {
            (0x20..<0x2000).contains($0.value) || (0x3400..<0xD800).contains($0.value)
        }
        return isSimple ? unicodeScalars.reduce(0) { $0 + $1.displayWidth } : reduce(0) { $0 + $1.displayWidth }
    }
}
