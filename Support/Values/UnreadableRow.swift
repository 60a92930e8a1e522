/// A row of a list that the server sent in a form that cannot be used.
public struct UnreadableRow: Equatable, Codable, Sendable {
    /// Nil when not even the id can be read.
    public let id: String?
    /// The path of the field that could not be read, or `row` if the whole row is at fault.
    public let field: String

    /// Data makes one for each row that it passes over.
    public init(id: String?, field: String) {
        self.id = id
        self.field = field
    }
}
