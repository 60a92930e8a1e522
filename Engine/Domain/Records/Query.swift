/// The filters and sort order of a list. With key paths, a misspelled field or a wrong type does not compile.
///
///     Query(\.project == id, \.done == false).sorted(by: \.due, \.title)
public struct Query<Fields: RecordFields>: Equatable, Sendable {
    /// The same query, in the form that use cases and view models accept.
    public private(set) var input = ListInput()

    /// A record matches if all the conditions are true.
    public init(_ conditions: FieldCondition<Fields>..., text: String? = nil, pageSize: Int? = nil) {
        input.text = text
        input.pageSize = pageSize.map(String.init)
        input.typedFilters = conditions.flatMap(\.filters)
    }

    /// Adds sort keys. A later key orders the records that are equal in all earlier keys.
    public func sorted(by paths: PartialKeyPath<Fields>..., descending: Bool = false) -> Query {
        paths.reduce(self) { $0.sorted(by: Fields.field(at: $1), descending: descending) }
    }

    /// Adds a sort key that has no key path: `FieldInfo.createdAt` or `FieldInfo.updatedAt`.
    public func sorted(by field: FieldInfo, descending: Bool = false) -> Query {
        var query = self
        query.input.sort = (input.sort.map { $0 + "," } ?? "") + (descending ? "-" : "") + field.name
        return query
    }
}

/// One condition of a `Query`. Write it with an operator, as in `\.price < limit`, or with a static function of this
/// type.
public struct FieldCondition<Fields: RecordFields>: Sendable {
    let filters: [Filter]

    /// A list value becomes one filter for each member, as in a `Condition`. An empty list means "has no members".
    fileprivate init(_ path: PartialKeyPath<Fields>, _ comparison: Filter.Comparison, _ value: FieldValue) {
        let field = Fields.field(at: path)
        let isNone = value == .list([]) || value == .empty && (field.isSearched || field.isSet)
        let values = isNone ? [.text("")] : value.list?.map(FieldValue.text) ?? [value]
        filters = values.map { Filter(field: field, comparison: comparison, value: $0) }
    }

    /// Matches a record whose field contains `text`, ignoring case.
    public static func contains<Value: FieldType>(_ path: KeyPath<Fields, Value>, _ text: String) -> Self
    where Value.Unwrapped == String {
        Self(path, .contains, .text(text))
    }

    /// Matches a record that has this tag. The comparison is case-sensitive.
    public static func has(_ path: KeyPath<Fields, [String]>, _ tag: String) -> Self { Self(path, .equal, .text(tag)) }

    /// Matches a record whose set of references contains this id.
    public static func has<Target>(_ path: KeyPath<Fields, Set<Reference<Target>>>, _ id: String) -> Self {
        Self(path, .equal, .text(id))
    }
}

/// The field has this value. For a list, it means "has all of".
public func == <Fields, Value: FieldType>(path: KeyPath<Fields, Value>, value: Value) -> FieldCondition<Fields> {
    FieldCondition(path, .equal, value.fieldValue)
}

/// The field does not have this value. For a list, it means "has none of".
public func != <Fields, Value: FieldType>(path: KeyPath<Fields, Value>, value: Value) -> FieldCondition<Fields> {
    FieldCondition(path, .notEqual, value.fieldValue)
}

/// The field refers to the record with this id.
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
    /// The schema's description of the property at `path`. Traps if the property is not listed in `fields`.
    public static func field(at path: PartialKeyPath<Self>) -> FieldInfo {
        guard let index = fields.firstIndex(where: { $0.path == path }) else {
            preconditionFailure("\(path) has no row in the table of \(collection.plural).")
        }
        return schema.fields[index]
    }
}
