/// An edit that may depend on a record's current values, such as `price+=10%` or `tags-=sale`. All values are unparsed
/// text.
public struct Adjustment: Equatable, Sendable {
    /// The values that replace the old ones, by field name.
    public var set: RecordInput
    /// What to add to each field: an amount, a percentage such as `10%`, or members of a list.
    public var add: RecordInput
    /// What to subtract from each field, in the same format as `add`.
    public var subtract: RecordInput

    /// The dictionary keys are plain field names, without a trailing `+` or `-`.
    public init(set: RecordInput = [:], add: RecordInput = [:], subtract: RecordInput = [:]) {
        self.set = set
        self.add = add
        self.subtract = subtract
    }

    /// Splits an edit's input into the three parts. A name such as `price+` goes to `add`, and `price-` to `subtract`.
    public init(_ input: RecordInput) {
        func steps(_ sign: Character) -> RecordInput {
            Dictionary(uniqueKeysWithValues: input.filter { $0.key.last == sign }.map { (String($0.dropLast()), $1) })
        }
        self.init(set: input.filter { !Self.isStep($0.key) }, add: steps("+"), subtract: steps("-"))
    }

    /// The reverse of `init(_:)`.
    var input: RecordInput {
        var input = set
        for (name, text) in add { input[name + "+"] = text }
        for (name, text) in subtract { input[name + "-"] = text }
        return input
    }

    static func isStep(_ name: String) -> Bool {
        name.utf8.last == UInt8(ascii: "+") || name.utf8.last == UInt8(ascii: "-")
    }

    /// The fields whose new value is calculated from the old value. Tags and references are left out: they are sets, so
    /// adding a member twice is the same as adding it once.
    func computedFields(in schema: Schema) -> Set<String> {
        Set([add.keys, subtract.keys].joined().filter { schema.field($0)?.kind.storage != .list })
    }

    /// The tag fields in which this adjustment adds or removes tags.
    func adjustedTags(in schema: Schema) -> Set<String> {
        Set([add.keys, subtract.keys].joined().filter { schema.field($0)?.kind == .tags })
    }
}

extension FieldInfo {
    /// Whether `+=` and `-=` work on this field: it is a number or a list, and is not read-only.
    public var isAdjustable: Bool { !isReadOnly && (kind.isNumber || kind.storage == .list) }
}

/// An adjustment that is parsed once, and can then be applied to any number of records.
struct ParsedAdjustment {
    private enum Step {
        /// In the units that the field is stored in.
        case amount(Int)
        /// In millionths of a percent.
        case share(Int)
        case addTags([String])
        case removeTags([String])
    }

    private let set: RecordInput
    private var steps: [(field: FieldInfo, step: Step)] = []

    /// The errors in the `+=` and `-=` steps that do not depend on a record's values.
    private(set) var stepErrors: [FieldError] = []

    init(_ adjustment: Adjustment, for schema: Schema) {
        set = adjustment.set
        for (sign, amounts) in [(1, adjustment.add), (-1, adjustment.subtract)] {
            for (name, text) in amounts.sorted(by: <) {
                do throws(ValidationError) {
                    guard let field = schema.field(name), field.isAdjustable else {
                        throw .notOneOf(schema.fields.filter(\.isAdjustable).map(\.name))
                    }
                    guard set[name] == nil else { throw .input(.setAndAdjusted) }
                    steps.append((field, try Self.step(text.trimmed, sign: sign, for: field)))
                } catch { stepErrors.append(FieldError(name, error)) }
            }
        }
    }

    /// Returns the new values, checked against every rule. A number field that is empty stays empty.
    func apply(to current: FieldValues) -> (values: FieldValues, errors: [FieldError]) {
        var input = set
        var values = current
        for (field, step) in steps {
            guard current[field] != .unknown else { return (current, [FieldError(field.name, .input(.valueNotKnown))]) }
            guard let value = Self.value(values[field], after: step, unit: field.kind.unit) else { continue }
            if field.kind == .price, Price(fieldValue: value) == nil {
                return (current, [FieldError(field.name, .priceOutOfRange)])
            }
            values[field] = value
            input[field.name] = field.text(of: value)
        }
        return current.schema.apply(input, to: current)
    }

    private static func step(_ text: String, sign: Int, for field: FieldInfo) throws(ValidationError) -> Step {
        guard !text.isEmpty else { throw .required }
        if field.kind.storage == .list {
            return sign > 0 ? .addTags(TagList.tags(in: text)) : .removeTags(TagList.tags(in: text))
        }
        guard !text.hasPrefix("-") else { throw .input(.notAnAmount) }
        if text.hasSuffix("%") { return .share(sign * (try share(String(text.dropLast())))) }
        let amount = try field.kind.value(typed: text, maximum: 0, range: 0...FieldInfo.anyWholeNumber.upperBound)
        guard let number = amount.number, number >= 0 else { throw .input(.notAnAmount) }
        return .amount(sign * number)
    }

    private static func share(_ text: String) throws(ValidationError) -> Int {
        do { return try FixedPoint.percentage(typed: text) } catch {
            guard case .ambiguousComma(let number) = error else { throw .input(.notAnAmount) }
            throw .ambiguousNumber(number)
        }
    }

    private static func value(_ old: FieldValue, after step: Step, unit: Int) -> FieldValue? {
        switch step {
        case .addTags(let tags):
            return .list((old.list ?? []) + tags.filter { old.list?.contains(where: $0.isSameTag) != true })
        case .removeTags(let tags): return old.list.map { .list($0.filter { !tags.contains(where: $0.isSameTag) }) }
        case .amount(let amount): return old.number.map { .number(Int(clamping: Int128($0) + Int128(amount))) }
        case .share(let share):
            guard let number = old.number else { return nil }
            // Round to the field's last digit. A half is rounded away from zero.
            let whole: Int128 = 100_000_000
            let exact = Int128(number) * (whole + Int128(share))
            let divisor = whole * Int128(unit)
            return .number(Int(clamping: (exact + divisor / 2 * exact.signum()) / divisor * Int128(unit)))
        }
    }
}
