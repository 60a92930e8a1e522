/// The kinds of value that a field can hold. This file defines how each kind is parsed, formatted, stored and compared.
/// A new kind also needs its condition in SQL, and its column on the demo server.
public enum FieldKind: Equatable, Sendable {
    case text, wholeNumber, price, yesOrNo, date, dateTime, tags
    case decimal(places: Int)
    case choice([String])
    case reference(to: CollectionName)
    case references(to: CollectionName)
}

extension FieldKind {
    /// The JSON type of a value. A `numeral` is encoded as a string, so that it stays exact. It can also be decoded
    /// from a JSON number.
    package enum JSONShape { case string, numeral, integer, flag, strings }

    package var storage: FieldInfo.Storage {
        switch self {
        case .text, .date, .choice, .reference: .text
        case .wholeNumber, .price, .yesOrNo, .dateTime, .decimal: .number
        case .tags, .references: .list
        }
    }

    package var jsonShape: JSONShape {
        switch self {
        case .text, .date, .dateTime, .choice, .reference: .string
        case .price, .decimal: .numeral
        case .wholeNumber: .integer
        case .yesOrNo: .flag
        case .tags, .references: .strings
        }
    }

    /// Whether the value is a quantity, which `+=` and `-=` can change.
    package var isNumber: Bool { jsonShape == .numeral || jsonShape == .integer }

    /// The name of this kind in the local database. Changing a name changes the stored format.
    package var storedName: String {
        switch self {
        case .text: "text"
        case .wholeNumber: "int"
        case .price: "price"
        case .yesOrNo: "bool"
        case .date: "date"
        case .dateTime: "datetime"
        case .tags: "tags"
        case .decimal: "decimal"
        case .choice(let choices): "choice:\(choices.sorted().checksum)"
        case .reference(let target): "ref:" + target.plural
        case .references(let target): "refs:" + target.plural
        }
    }

    /// Finds a numeric kind by its `storedName`. A decimal loses its number of places, but can still be formatted.
    package init?(ofNumberStoredAs name: String) {
        let kinds: [FieldKind] = [.wholeNumber, .price, .yesOrNo, .dateTime, .decimal(places: 0)]
        guard let kind = kinds.first(where: { $0.storedName == name }) else { return nil }
        self = kind
    }

    var comparisons: [Filter.Comparison] {
        switch self {
        case .text: Filter.Comparison.allCases
        case .wholeNumber, .price, .date, .dateTime, .decimal: [.equal, .notEqual, .less, .atMost, .greater, .atLeast]
        case .tags, .choice: [.equal, .notEqual, .contains]
        case .yesOrNo, .reference, .references: [.equal, .notEqual]
        }
    }

    /// Whether a server with `Capability.queries` can sort by this kind. The stored copy can sort by any kind.
    var isSortedByServers: Bool { [.text, .wholeNumber, .price, .date].contains(self) }

    /// How many stored units one step of the last digit is. A decimal is stored in millionths, so with two places the
    /// unit is 10,000.
    var unit: Int { if case .decimal(let places) = self { FixedPoint.unit(ofPlaces: places) } else { 1 } }

    /// Formats a value as text that parses back to the same value on any machine.
    package func text(of value: FieldValue) -> String {
        switch (value, self) {
        case (.text(let text), _): text
        case (.list(let list), _): TagList.text(of: list)
        case (.number, .price): Price(fieldValue: value)?.description ?? ""
        case (.number(let number), .yesOrNo): number == 0 ? "no" : "yes"
        case (.number(let number), .dateTime): Timestamp(microseconds: number).rfc3339
        case (.number(let number), .decimal(let places)): FixedPoint.text(of: number, places: places)
        case (.number(let number), _): String(number)
        case (.empty, _), (.unknown, _): ""
        }
    }

    /// Like `text(of:)`, but for a person to read, so a time is in the local time zone.
    package func shownText(of value: FieldValue) -> String {
        guard self == .dateTime, let number = value.number else { return text(of: value) }
        return LocalTime.system.text(of: Timestamp(microseconds: number).wholeSecond)
    }

    /// Parses a non-empty text that a user typed.
    /// - Parameters:
    ///   - maximum: The maximum number of characters or, for a list, of members.
    ///   - range: The allowed values of a whole number.
    func value(typed text: String, maximum: Int, range: ClosedRange<Int>) throws(ValidationError) -> FieldValue {
        switch self {
        case .text, .reference:
            guard text.unicodeScalars.count <= maximum else { throw .tooLong(maximum: maximum) }
            return .text(text)
        case .wholeNumber: return .number(try Int(typed: text, in: range))
        case .price: return try Price(typed: text).fieldValue
        case .decimal(let places):
            do { return .number(try FixedPoint.number(typed: text, places: places)) } catch {
                guard case .ambiguousComma(let number) = error else { throw .input(.notADecimal(places: places)) }
                throw .input(.ambiguousComma(number))
            }
        case .dateTime: return .number(try LocalTime.span(ofInput: text).lowerBound.microseconds)
        case .yesOrNo:
            if ["yes", "y", "true", "1"].contains(text.lowercased()) { return true.fieldValue }
            guard ["no", "n", "false", "0"].contains(text.lowercased()) else { throw .notOneOf(["yes", "no"]) }
            return false.fieldValue
        case .date:
            guard let date = CalendarDate(text) else { throw .input(.notADate) }
            return date.fieldValue
        case .choice(let choices):
            guard let choice = choices.first(where: { $0.lowercased() == text.lowercased() }) else {
                throw .notOneOf(choices)
            }
            return .text(choice)
        case .tags, .references:
            let list = TagList.tags(in: text)
            let longest = self == .tags ? 50 : FieldInfo.shortText
            guard list.count <= maximum else { throw .tooMany(maximum: maximum) }
            guard list.allSatisfy({ $0.unicodeScalars.count <= longest }) else { throw .tooLong(maximum: longest) }
            return value(list: list)
        }
    }

    /// Parses a non-empty JSON `string` or `numeral` that a program wrote. Returns nil if this kind cannot hold the
    /// value.
    package func value(written text: String) -> FieldValue? {
        switch self {
        case .text, .reference: .text(text)
        case .choice(let choices): choices.contains(text) ? .text(text) : nil
        case .wholeNumber: Int(text).map(FieldValue.number)
        case .price: try? Price(decimal: text).fieldValue
        case .decimal: FixedPoint.number(plain: text).map(FieldValue.number)
        case .dateTime: Timestamp(rfc3339: text).map { .number($0.microseconds) }
        case .date:
            (CalendarDate(text) ?? Timestamp(rfc3339: text).flatMap(LocalTime.system.date(storedAs:)))?.fieldValue
        case .tags, .references: value(list: TagList.tags(in: text))
        case .yesOrNo: nil
        }
    }

    /// Makes a list value. Tags keep their order. References are a set, so they are sorted and duplicates are removed.
    package func value(list: [String]) -> FieldValue { .list(self == .tags ? list : Set(list).sorted()) }
}
