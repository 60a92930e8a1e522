/// Which records a list holds and in what order, written with key paths, so that a misspelt field or a wrong type does not compile.
///
///     Query(\.project == id, \.done == false).sorted(by: \.due, \.title)
public struct Query<Fields: RecordFields>: Equatable, Sendable {
    /// The same list, as the use cases and view models take it.
    public private(set) var input = ListInput()

    /// All the conditions must hold.
    public init(_ conditions: FieldCondition<Fields>..., text: String? = nil, pageSize: Int? = nil) {
        input.text = text
        input.pageSize = pageSize.map(String.init)
        input.typedFilters = conditions.flatMap(\.filters)
    }

    /// Adds keys to the order. Each settles the ties of those before it.
    public func sorted(by paths: PartialKeyPath<Fields>..., descending: Bool = false) -> Query {
        paths.reduce(self) { $0.sorted(by: Fields.field(at: $1), descending: descending) }
    }

    /// As the other `sorted`, for `FieldInfo.createdAt` and `FieldInfo.updatedAt`.
    public func sorted(by field: FieldInfo, descending: Bool = false) -> Query {
        var query = self
        query.input.sort = (input.sort.map { $0 + "," } ?? "") + (descending ? "-" : "") + field.name
        return query
    }
}

/// One condition of a `Query`. It is written with a comparison, as in `\.price < limit`, or with one of these functions.
public struct FieldCondition<Fields: RecordFields>: Sendable {
    let filters: [Filter]

    /// As in a typed condition, a list stands for one filter a member, and an empty one for having none.
    fileprivate init(_ path: PartialKeyPath<Fields>, _ comparison: Filter.Comparison, _ value: FieldValue) {
        let field = Fields.field(at: path)
        let isNone = value == .list([]) || value == .empty && (field.isSearched || field.isSet)
        let values = isNone ? [.text("")] : value.list?.map(FieldValue.text) ?? [value]
        filters = values.map { Filter(field: field, comparison: comparison, value: $0) }
    }

    /// The text holds this one, ignoring case.
    public static func contains<Value: FieldType>(_ path: KeyPath<Fields, Value>, _ text: String) -> Self
    where Value.Unwrapped == String {
        Self(path, .contains, .text(text))
    }

    /// The tags include this one, in the same case.
    public static func has(_ path: KeyPath<Fields, [String]>, _ tag: String) -> Self { Self(path, .equal, .text(tag)) }

    /// The set refers to the record with this id.
    public static func has<Target>(_ path: KeyPath<Fields, Set<Reference<Target>>>, _ id: String) -> Self {
        Self(path, .equal, .text(id))
    }
}

/// For a list, it means "has all of", as `!=` means "has none of".
public func == <Fields, Value: FieldType>(path: KeyPath<Fields, Value>, value: Value) -> FieldCondition<Fields> {
    FieldCondition(path, .equal, value.fieldValue)
}

/// The field does not have this value. For a list, it means "has none of".
public func != <Fields, Value: FieldType>(path: KeyPath<Fields, Value>, value: Value) -> FieldCondition<Fields> {
    FieldCondition(path, .notEqual, value.fieldValue)
}

/// A reference, by its record's id.
public func == <Fields, Value: FieldType>(path: KeyPath<Fields, Value>, id: String) -> FieldCondition<Fields>
where Value.Unwrapped: ReferenceType {
    FieldCondition(path, .equal, .text(id))
}

/// The field's value is below the bound.
public func < <Fields, Value: FieldType>(path: KeyPath<Fields, Value>, bound: Value.Unwrapped) -> FieldCondition<Fields>
where Value.Unwrapped: FieldType & Comparable {
    FieldCondition(path, .less, bound.fieldValue)
}

/// The field's value is at most the bound.
public func <= <Fields, Value: FieldType>(path: KeyPath<Fields, Value>, bound: Value.Unwrapped) -> FieldCondition<
    Fields
> where Value.Unwrapped: FieldType & Comparable {
    FieldCondition(path, .atMost, bound.fieldValue)
}

/// The field's value is above the bound.
public func > <Fields, Value: FieldType>(path: KeyPath<Fields, Value>, bound: Value.Unwrapped) -> FieldCondition<Fields>
where Value.Unwrapped: FieldType & Comparable {
    FieldCondition(path, .greater, bound.fieldValue)
}

/// The field's value is at least the bound.
public func >= <Fields, Value: FieldType>(path: KeyPath<Fields, Value>, bound: Value.Unwrapped) -> FieldCondition<
    Fields
> where Value.Unwrapped: FieldType & Comparable {
    FieldCondition(path, .atLeast, bound.fieldValue)
}

extension RecordFields {
    /// The row of the table that a property has.
    public static func field(at path: PartialKeyPath<Self>) -> FieldInfo {
        guard let index = fields.firstIndex(where: { $0.path == path }) else {
            preconditionFailure("\(path) has no row in the table of \(collection.plural).")
        }
        return schema.fields[index]
    }
}
