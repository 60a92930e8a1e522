/// What a `FieldError` calls an argument of a use case. The prefixes keep these names apart from the names of a
/// record's fields. A front end shows each one under the name of its own option or control.
public enum InputName {
    public static let pageSize = "query.pageSize"
    public static let conditions = "query.conditions"
    /// `ImportOptions.headings`.
    public static let headings = "options.headings"
    /// `ImportOptions.fixed`.
    public static let fixedValues = "options.fixed"
}
