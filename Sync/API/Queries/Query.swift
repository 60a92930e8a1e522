import StrataSyncCore

/// Says which rows to read, and in what order.
///
///     Query<Issue>(\.isOpen == true).sorted(by: \.title).limit(50)
///
/// SQLite answers the parts that are about a text, an `Int`, a `Double`, a `Bool`, a `Date`, a `UUID` or a reference.
/// Any other part works too, but the store must decode the rows to apply it.
public struct Query<Model: SyncModel>: Sendable {
    struct Sort: Sendable {
        /// Nil if SQLite cannot sort by the property.
        let fieldName: String?
        let isDescending: Bool
        /// Returns nil for equal values.
        let isAscending: @Sendable (Model, Model) -> Bool?
    }

    private(set) var conditions: [Condition<Model>]
    private(set) var sorts: [Sort] = []
    private(set) var mostRows: Int?

    /// Chooses the rows that meet all the conditions. With no conditions, it chooses every row.
    public init(_ conditions: Condition<Model>...) { self.conditions = conditions }

    /// Adds a condition.
    public func filter(_ condition: Condition<Model>) -> Query {
        var query = self
        query.conditions.append(condition)
        return query
    }

    /// Adds any test. It runs in Swift, on each row that passes the other conditions.
    public func filter(_ isIncluded: @escaping @Sendable (Model) -> Bool) -> Query {
        filter(Condition(isMet: isIncluded))
    }

    /// Sorts by a property. A later call orders the rows that are equal so far.
    public func sorted<Value: Comparable & Sendable>(
        by path: KeyPath<Model, Value>, descending: Bool = false
    ) -> Query {
        sorted(by: Property(path), descending: descending) { $0 < $1 }
    }

    /// Sorts by an optional property. Nil comes before every value.
    public func sorted<Value: Comparable & Sendable>(
        by path: KeyPath<Model, Value?>, descending: Bool = false
    ) -> Query {
        sorted(by: Property(path), descending: descending) { left, right in
            right.map { right in left.map { $0 < right } ?? true } ?? false
        }
    }

    /// Sorts by a Boolean property. False comes before true.
    public func sorted(by path: KeyPath<Model, Bool>, descending: Bool = false) -> Query {
        sorted(by: Property(path), descending: descending) { !$0 && $1 }
    }

    /// Keeps only the first rows.
    public func limit(_ count: Int) -> Query {
        var query = self
        query.mostRows = max(0, count)
        return query
    }

    private func sorted<Value>(
        by property: Property<Model, Value>, descending: Bool, _ isLess: @escaping @Sendable (Value, Value) -> Bool
    ) -> Query {
        let field = property.field.flatMap { $0.kind.isSortedInSQL ? $0 : nil }
        var query = self
        query.sorts.append(
            Sort(fieldName: field?.name, isDescending: descending) { first, second in
                let (left, right) = (property.value(in: first), property.value(in: second))
                return isLess(left, right) ? true : isLess(right, left) ? false : nil
            })
        return query
    }
}

/// A key path that a query can keep. It is `@unchecked Sendable` because a key path to a property is immutable.
struct Property<Model: SyncModel, Value>: @unchecked Sendable {
    private let path: KeyPath<Model, Value>

    init(_ path: KeyPath<Model, Value>) { self.path = path }

    /// Nil for a property that is computed, nested or only on the device.
    var field: Field<Model>? { Model.fields.first { $0.path == path && !$0.options.contains(.deviceOnly) } }

    func value(in model: Model) -> Value { model[keyPath: path] }
}
