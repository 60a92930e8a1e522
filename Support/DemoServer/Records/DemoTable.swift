import Foundation
import StrataInfrastructure

/// Describes one kind of record on the demo server. The routes for that kind are derived from this description alone.
package struct DemoTable: Sendable {
    let name: String
    let hasPictures: Bool
    let fields: [DemoColumn]

    package init(_ name: String, hasPictures: Bool = false, _ fields: [DemoColumn]) {
        self.name = name
        self.hasPictures = hasPictures
        self.fields = fields
    }

    static func named(_ name: String, in collections: [DemoTable]) -> DemoTable? {
        collections.first { $0.name == name }
    }
}

/// Describes one field of a `DemoTable`, and validates its values.
package struct DemoColumn: Sendable {
    package enum Kind: Equatable, Sendable {
        /// Text with at most this many characters.
        case text(Int)
        case integer(ClosedRange<Int> = -999_999_999_999_999...999_999_999_999_999)
        case price, bool, date, dateTime, tags
        case decimal(places: Int)
        case references(to: String)
        case choice([String])
        case reference(to: String)
    }

    let name: String
    let kind: Kind
    let isRequired: Bool
    /// If true, the server ignores a value that a client sends, so the field keeps its default.
    let isReadOnly: Bool
    /// The value of the field when the client leaves it out or sets it to null.
    let defaultValue: DemoValue

    package init(
        _ name: String, _ kind: Kind, required: Bool = false, readOnly: Bool = false,
        default defaultValue: DemoValue = .null
    ) {
        self.name = name
        self.kind = kind
        isRequired = required
        isReadOnly = readOnly
        self.defaultValue = defaultValue
    }

    var isSortable: Bool {
        switch kind {
        case .text(let length): length <= 200
        case .integer, .price, .date: true
        default: false
        }
    }

    /// Returns this field's value from the form. Returns nil if the value is missing or invalid, or the field is
    /// read-only. An invalid value also adds an error to the form.
    func value(in form: inout Form) -> DemoValue? {
        guard let given = form.values[name], !isReadOnly else { return nil }
        if given == .null, !isRequired { return defaultValue }
        switch (kind, given) {
        case (.text(let length), _): return form.text(name, length: (isRequired ? 1 : 0)...length).map(DemoValue.text)
        case (.reference, _): return form.text(name, length: 1...200).map(DemoValue.text)
        case (.choice(let choices), _): return form.choice(name, of: choices).map(DemoValue.text)
        case (.integer(let range), _) where given != .null:
            return form.integer(name, in: range).map { .number(Decimal($0)) }
        case (.bool, .bool): return given
        case (.date, .text(let text))
        where text.split(separator: "-").map({ Int($0) == nil ? 0 : $0.count }) == [4, 2, 2]: return given
        case (.tags, .texts(let tags))
        where tags.count <= 20 && tags.allSatisfy({ (1...50).contains($0.unicodeScalars.count) }): return given
        case (.dateTime, .text(let text)) where Self.isTimestamp(text): return given
        case (.decimal(let places), _) where form.numeral(name).map { Self.isDecimal($0, places: places) } == true:
            return form.numeral(name).map(DemoValue.text)
        case (.references, .texts(let ids)) where ids.count <= 1_000: return .texts(Set(ids).sorted())
        case (.tags, _): form.refuse(name, "format", "Use a list of at most 20 tags, of 1 to 50 characters each.")
        case (.price, _):
            if let cents = form.numeral(name).flatMap(Self.cents) {
                return .text("\(cents / 100)." + String(100 + cents % 100).dropFirst())
            }
            form.refuse(name, "range", "Use a price from 0 to 999999999.99, with two decimals at most.")
        default: form.refuse(name, "type", "This is not a value of the right kind.")
        }
        return nil
    }

    /// Returns the value that lists use for sorting and filtering, or nil if the field has none.
    func key(for value: DemoValue) -> JSONValue? {
        switch (kind, value) {
        case (.text, .text(let text)): isSortable ? .string(text.folded) : nil
        case (.price, .text(let text)): Self.cents(text).map(JSONValue.integer)
        case (.tags, _), (.references, _), (_, .null): nil
        default: value.json
        }
    }

    /// Whether the text has the format of an RFC 3339 timestamp in UTC.
    private static func isTimestamp(_ text: String) -> Bool {
        let shape = String(text.map { ("0"..."9").contains($0) ? "0" : $0 })
        return (0...6).contains {
            shape == "0000-00-00T00:00:00" + ($0 == 0 ? "" : "." + String(repeating: "0", count: $0)) + "Z"
        }
    }

    private static func isDecimal(_ text: String, places: Int) -> Bool {
        let parts = text.trimmingPrefix("-").split(separator: ".", omittingEmptySubsequences: false)
        return parts.count <= 2 && (1...9).contains(parts[0].count)
            && parts.dropFirst().allSatisfy { !$0.isEmpty && $0.count <= places }
            && parts.joined().allSatisfy { $0.isASCII && $0.isNumber }
    }

    private static func cents(_ price: String) -> Int? {
        let parts = price.split(separator: ".", omittingEmptySubsequences: false)
        let fraction = parts.count == 2 ? parts[1] : "0"
        guard parts.count <= 2, (1...9).contains(parts[0].count), (1...2).contains(fraction.count),
            price.allSatisfy({ $0 == "." || ("0"..."9").contains($0) })
        else { return nil }
        return Int(parts[0] + (fraction + "0").prefix(2))
    }
}
