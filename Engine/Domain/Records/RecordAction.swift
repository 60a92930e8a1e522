/// An edit that has its own route on the server, such as `POST /tasks/7/complete`. Like any other edit, an action is
/// checked against the collection's rules, queued in the outbox, shown immediately, and merged with other changes.
public struct RecordAction<Fields: RecordFields>: Sendable {
    /// The last path component of the route. The outbox stores this name with a queued action.
    public let name: String
    private let change: @Sendable (inout Fields) -> Void

    /// `change` must change the editable fields in the same way as the server will. If `change` changes nothing, no
    /// request is sent.
    public init(_ name: String, change: @escaping @Sendable (inout Fields) -> Void) {
        self.name = name
        self.change = change
    }

    package func input(for record: Record<Fields>) -> RecordInput {
        var fields = record.fields
        change(&fields)
        return FieldValues(fields).input(changedFrom: FieldValues(record.fields))
    }
}
