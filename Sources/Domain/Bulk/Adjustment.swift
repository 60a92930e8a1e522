/// An edit that may depend on what a record holds, as `price+=10%` and `tags-=sale` do. Each part is as it was typed.
public struct Adjustment: Equatable, Sendable {
    public var set: RecordInput
    public var add: RecordInput
    public var subtract: RecordInput

    public init(set: RecordInput = [:], add: RecordInput = [:], subtract: RecordInput = [:]) {
        self.set = set
        self.add = add
        self.subtract = subtract
    }

    /// The plain edit that this comes to for one record.
    /// - Throws: `invalidInput`.
    public func input(for record: AnyRecord) throws(AppError) -> RecordInput {
        let result = try ParsedAdjustment(self, for: record.schema).apply(to: record.fields)
        try validate { $0.add(result.errors) }
        var input = set
        for field in record.schema.fields where add[field.name] ?? subtract[field.name] != nil {
            input[field.name] = result.values.text(of: field)
        }
        return input
    }
}

extension FieldInfo {
    public var isAdjustable: Bool { [.price, .wholeNumber, .tags].contains(kind) }
}

/// An adjustment that has been read once, for any number of records.
struct ParsedAdjustment {
    private enum Step {
        /// In cents, for a price.
        case amount(Int)
        /// In millionths of a percent.
        case share(Int)
        case addTags([String])
        case removeTags([String])
    }

    private let set: RecordInput
    private var steps: [(field: FieldInfo, step: Step)] = []

    /// - Throws: `invalidInput` for what is wrong whatever a record holds.
    init(_ adjustment: Adjustment, for schema: Schema) throws(AppError) {
        set = adjustment.set
        var errors = schema.errors(inEdit: set)
        for (sign, amounts) in [(1, adjustment.add), (-1, adjustment.subtract)] {
            for (name, text) in amounts.sorted(by: <) {
                do throws(ValidationError) {
                    guard let field = schema.field(name), field.isAdjustable else {
                        throw .notOneOf(schema.fields.filter(\.isAdjustable).map(\.name))
                    }
                    guard set[name] == nil else { throw .setAndAdjusted }
                    steps.append((field, try Self.step(text.trimmed, sign: sign, for: field)))
                } catch { errors.append(FieldError(name, error)) }
            }
        }
        try validate { $0.add(errors) }
    }

    /// The new values, checked by every rule. A number that is empty or unknown stays so.
    func apply(to current: FieldValues) -> (values: FieldValues, errors: [FieldError]) {
        var input = set
        var values = current
        for (field, step) in steps where current[field] != .unknown {
            guard let value = Self.value(values[field], after: step) else { continue }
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
        guard field.kind == .tags || !text.hasPrefix("-") else { throw .notAnAmount }
        if field.kind == .tags {
            return sign > 0 ? .addTags(TagList.tags(in: text)) : .removeTags(TagList.tags(in: text))
        }
        if text.hasSuffix("%") { return .share(sign * (try share(String(text.dropLast())))) }
        if field.kind == .price { return .amount(sign * (try Price(typed: text)).cents) }
        return .amount(sign * (try Int(typed: text, in: 0...FieldInfo.anyWholeNumber.upperBound)))
    }

    /// A lone point is its decimal mark.
    private static func share(_ text: String) throws(ValidationError) -> Int {
        guard let number = TypedNumber(text), !number.isNegative, !number.hasCurrency else { throw .notAnAmount }
        guard number.asThousands == nil || number.text.contains(".") else { throw .ambiguousNumber(number.text) }
        guard let share = TypedNumber.scaled(number.plain, decimals: 6), share < 1 << 60 else { throw .notAnAmount }
        return share
    }

    private static func value(_ old: FieldValue, after step: Step) -> FieldValue? {
        switch step {
        case .addTags(let tags):
            return .list((old.list ?? []) + tags.filter { old.list?.contains(where: $0.isSameTag) != true })
        case .removeTags(let tags): return old.list.map { .list($0.filter { !tags.contains(where: $0.isSameTag) }) }
        case .amount(let amount): return old.number.map { .number(Int(clamping: Int128($0) + Int128(amount))) }
        case .share(let share):
            guard let number = old.number else { return nil }
            // The result rounds half up, away from zero.
            let whole: Int128 = 100_000_000
            let exact = Int128(number) * (whole + Int128(share))
            return .number(Int(clamping: (exact + whole / 2 * exact.signum()) / whole))
        }
    }
}
