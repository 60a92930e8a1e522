import StrataSyncCore

/// One condition of a ``Query``. Write it with a key path and an operator, as in `\.estimate > 3`.
public struct Condition<Model: SyncModel>: Sendable {
    /// The same condition in the core's terms. Nil if SQLite cannot test it.
    var stored: (fieldName: String, comparison: Filter.Comparison, value: FieldValue)?
    let isMet: @Sendable (Model) -> Bool
}

extension Condition {
    fileprivate init<Value: Sendable>(
        _ path: KeyPath<Model, Value>, _ comparison: Filter.Comparison, _ value: Value,
        _ holds: @escaping @Sendable (Value) -> Bool
    ) {
        let property = Property(path)
        self.init { holds(property.value(in: $0)) }
        guard let field = property.field, let codec = field.codec as? Codec<Value>,
            comparison == .equal || comparison == .notEqual ? field.kind.isComparedInSQL : field.kind.isSortedInSQL,
            let encoded = try? codec.encode(value)
        else { return }
        stored = (field.name, comparison, encoded)
    }
}

/// The property has this value. Texts must match exactly.
public func == <Model, Value: Equatable & Sendable>(path: KeyPath<Model, Value>, value: Value) -> Condition<Model> {
    Condition(path, .equal, value) { $0 == value }
}

/// The property has any other value.
public func != <Model, Value: Equatable & Sendable>(path: KeyPath<Model, Value>, value: Value) -> Condition<Model> {
    Condition(path, .notEqual, value) { $0 != value }
}

/// The property is less than the bound.
public func < <Model, Value: Comparable & Sendable>(path: KeyPath<Model, Value>, bound: Value) -> Condition<Model> {
    Condition(path, .less, bound) { $0 < bound }
}

/// The property is at most the bound.
public func <= <Model, Value: Comparable & Sendable>(path: KeyPath<Model, Value>, bound: Value) -> Condition<Model> {
    Condition(path, .atMost, bound) { $0 <= bound }
}

/// The property is greater than the bound.
public func > <Model, Value: Comparable & Sendable>(path: KeyPath<Model, Value>, bound: Value) -> Condition<Model> {
    Condition(path, .greater, bound) { $0 > bound }
}

/// The property is at least the bound.
public func >= <Model, Value: Comparable & Sendable>(path: KeyPath<Model, Value>, bound: Value) -> Condition<Model> {
    Condition(path, .atLeast, bound) { $0 >= bound }
}

/// The property is not nil, and is less than the bound.
public func < <Model, Value: Comparable & Sendable>(path: KeyPath<Model, Value?>, bound: Value) -> Condition<Model> {
    Condition(path, .less, bound) { $0.map { $0 < bound } == true }
}

/// The property is not nil, and is at most the bound.
public func <= <Model, Value: Comparable & Sendable>(path: KeyPath<Model, Value?>, bound: Value) -> Condition<Model> {
    Condition(path, .atMost, bound) { $0.map { $0 <= bound } == true }
}

/// The property is not nil, and is greater than the bound.
public func > <Model, Value: Comparable & Sendable>(path: KeyPath<Model, Value?>, bound: Value) -> Condition<Model> {
    Condition(path, .greater, bound) { $0.map { $0 > bound } == true }
}

/// The property is not nil, and is at least the bound.
public func >= <Model, Value: Comparable & Sendable>(path: KeyPath<Model, Value?>, bound: Value) -> Condition<Model> {
    Condition(path, .atLeast, bound) { $0.map { $0 >= bound } == true }
}
