/// A decimal as a count of millionths, whatever places its field shows. So it compares exactly, and a field may change its places.
enum FixedPoint {
    static let mostPlaces = 6
    /// Fifteen digits in all, which even a server that keeps it as a floating-point number gives back exactly.
    private static let largest = 999_999_999_999_999

    static func unit(ofPlaces places: Int) -> Int { (places..<mostPlaces).reduce(1) { unit, _ in unit * 10 } }

    /// With the field's places, and more only where the value has more.
    static func text(of number: Int, places: Int) -> String {
        var fraction = String(1_000_000 + number.magnitude % 1_000_000).dropFirst()
        while fraction.count > places, fraction.last == "0" { fraction.removeLast() }
        return (number < 0 ? "-" : "") + String(number.magnitude / 1_000_000) + (fraction.isEmpty ? "" : "." + fraction)
    }

    /// Reads the plain form, such as `-3.5`.
    static func number(plain text: String) -> Int? {
        let digits = text.trimmingPrefix("-")
        guard digits.contains(where: \.isNumber), digits.allSatisfy({ $0 == "." || $0.isNumber }),
            let number = TypedNumber.scaled(String(digits), decimals: mostPlaces), number <= largest
        else { return nil }
        return text.hasPrefix("-") ? -number : number
    }

    /// A lone point is its decimal mark.
    static func number(typed text: String, places: Int) throws(ValidationError) -> Int {
        let fault = ValidationError.input(.notADecimal(places: places))
        guard let typed = TypedNumber(text), !typed.hasCurrency else { throw fault }
        guard typed.asThousands == nil || typed.text.contains(".") else { throw .input(.ambiguousComma(typed.text)) }
        guard let number = number(plain: typed.plain), number.isMultiple(of: unit(ofPlaces: places)) else {
            throw fault
        }
        return typed.isNegative ? -number : number
    }
}
