/// The names that a `FieldError` uses for the arguments of a use case. The prefixes prevent a clash with the names of a
/// record's fields. A front end replaces each name with the name of its own option or control.
public enum InputName {
    public static let pageSize = "query.pageSize"
    public static let conditions = "query.conditions"
    /// The name for `ImportOptions.headings`.
    public static let headings = "options.headings"
    /// The name for `ImportOptions.fixed`.
    public static let fixedValues = "options.fixed"
}
