import Foundation
import Infrastructure

/// One kind of record. Collections.swift lists them, and the routes work from that list alone.
struct Collection {
    let name: String
    let hasPictures: Bool
    let fields: [Field]

    init(_ name: String, hasPictures: Bool = false, _ fields: [Field]) {
        self.name = name
        self.hasPictures = hasPictures
        self.fields = fields
    }

    static func named(_ name: String) -> Collection? { all.first { $0.name == name } }
}

struct Field {
    enum Kind: Equatable {
        /// Of at most this many characters.
        case text(Int)
        case integer(ClosedRange<Int> = -999_999_999_999_999...999_999_999_999_999)
        case price, bool, date, tags
        case choice([String])
        case reference(to: String)
    }

    let name: String
    let kind: Kind
    let isRequired: Bool
    /// What it holds when it is left out or cleared.
    let defaultValue: Form.Value

    init(_ name: String, _ kind: Kind, required: Bool = false, default defaultValue: Form.Value = .null) {
        self.name = name
        self.kind = kind
        isRequired = required
        self.defaultValue = defaultValue
    }

    var isSortable: Bool {
        switch kind {
        case .text(let length): length <= 200
        case .integer, .price, .date: true
        default: false
        }
    }

    /// The field's value in a form. Nil when it is absent or at fault.
    func value(in form: inout Form) -> Form.Value? {
        guard let given = form.values[name] else { return nil }
        if given == .null, !isRequired { return defaultValue }
        switch (kind, given) {
        case (.text(let length), _): return form.text(name, length: (isRequired ? 1 : 0)...length).map(Form.Value.text)
        case (.reference, _): return form.text(name, length: 1...200).map(Form.Value.text)
        case (.choice(let choices), _): return form.choice(name, of: choices).map(Form.Value.text)
        case (.integer(let range), _) where given != .null:
            return form.integer(name, in: range).map { .number(Decimal($0)) }
        case (.bool, .bool): return given
        case (.date, .text(let text))
        where text.split(separator: "-").map({ Int($0) == nil ? 0 : $0.count }) == [4, 2, 2]: return given
        case (.tags, .texts(let tags))
        where tags.count <= 20 && tags.allSatisfy({ (1...50).contains($0.unicodeScalars.count) }): return given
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

    /// What lists sort or filter by, if they can.
    func key(for value: Form.Value) -> JSONValue? {
        switch (kind, value) {
        case (.text, .text(let text)): isSortable ? .string(text.folded) : nil
        case (.price, .text(let text)): Self.cents(text).map(JSONValue.integer)
        case (.tags, _), (_, .null): nil
        default: value.json
        }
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
