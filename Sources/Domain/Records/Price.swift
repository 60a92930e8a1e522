import Foundation

/// An exact amount from 0 to 999,999,999.99.
public struct Price: Hashable, Sendable, CustomStringConvertible {
    public static let zero = Price(checked: 0)
    public let cents: Int

    public init?(cents: Int) {
        guard (0...99_999_999_999).contains(cents) else { return nil }
        self.cents = cents
    }

    private init(checked cents: Int) { self.cents = cents }

    /// Reads the plain form that programs write, such as `19.9`. Zeros may follow the second decimal and, if it
    /// `rounds`, which is half up, any digits.
    public init(decimal text: String, rounds: Bool = false) throws(ValidationError) {
        let bytes = text.utf8
        let point = bytes.firstIndex(of: UInt8(ascii: ".")) ?? bytes.endIndex
        let whole = bytes[..<point]
        let fraction = bytes[point...].dropFirst()
        guard !(whole.isEmpty && fraction.isEmpty), whole.allSatisfy(\.isDigit), fraction.allSatisfy(\.isDigit)
        else { throw .notAPrice }
        guard rounds || fraction.dropFirst(2).allSatisfy({ $0 == UInt8(ascii: "0") }) else { throw .tooManyDecimals }
        guard whole.drop(while: { $0 == UInt8(ascii: "0") }).count <= 9 else { throw .priceOutOfRange }
        let half = fraction.dropFirst(2).prefix(1).digitValue >= 5 ? 1 : 0
        let cents = whole.digitValue * 100 + fraction.prefix(2).digitValue * (fraction.count == 1 ? 10 : 1) + half
        guard let price = Price(cents: cents) else { throw .priceOutOfRange }
        self = price
    }

    /// Reads a price as people type it: `0,07`, `1.234,50`, `$1,234.50` or `1 234,50 €`.
    public init(typed text: String, rounds: Bool = false) throws(ValidationError) {
        // With a third decimal, the point might mark thousands.
        if text.utf8.drop(while: \.isDigit).count <= 3, let plain = try? Price(decimal: text) {
            self = plain
            return
        }
        let isDecoration = { (character: Character) in character.isCurrencySymbol || character.isWhitespace }
        // 50¢ is not 50.
        let symbols = text.filter(\.isCurrencySymbol)
        guard symbols.count <= 1, !symbols.contains(where: { "¢￠₥₰".contains($0) }) else { throw .notAPrice }
        var number = text.drop(while: isDecoration)
        while number.last.map(isDecoration) == true { number.removeLast() }
        guard !number.isEmpty else { throw text.trimmed.isEmpty ? .required : .notAPrice }
        if number.first == "-" || number.first == "−" {
            throw number.contains(where: \.isNumber) ? .priceOutOfRange : .notAPrice
        }

        let marks = number.filter { !$0.isNumber }
        let groups = number.split(omittingEmptySubsequences: false) { !$0.isNumber }
        guard let last = marks.last, let tail = groups.last else {
            try self.init(decimal: String(number))
            return
        }
        let endsInDecimals = ".,".contains(last) && !marks.dropLast().contains(last)
        if endsInDecimals, marks.count == 1, Self.areThousands(groups) { throw .ambiguousPrice(String(number)) }

        let whole = endsInDecimals ? Array(groups.dropLast()) : groups
        let separators = Set(marks.dropLast(endsInDecimals ? 1 : 0))
        let isGrouped = separators.count == 1 && separators.allSatisfy { ".,'’".contains($0) || $0.isWhitespace }
        guard separators.isEmpty || isGrouped && Self.areThousands(whole) else { throw .notAPrice }
        try self.init(decimal: whole.joined() + (endsInDecimals ? "." + tail : ""), rounds: rounds)
    }

    private static func areThousands(_ groups: [Substring]) -> Bool {
        (1...3).contains(groups[0].count) && groups[0].first != "0" && groups.dropFirst().allSatisfy { $0.count == 3 }
    }

    public var description: String { String(cents / 100) + (cents % 100 < 10 ? ".0" : ".") + String(cents % 100) }
}
