/// A row of a list that the server sent in a form that cannot be used.
public struct UnreadableRow: Equatable, Sendable {
    /// Nil when not even the id can be read.
    public let id: String?
    public let field: String

    public init(id: String?, field: String) {
        self.id = id
        self.field = field
    }
}
