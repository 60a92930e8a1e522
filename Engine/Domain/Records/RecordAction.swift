/// An edit that the server takes by a route of its own, such as `POST /tasks/7/complete`. Like any edit, it is checked
/// by the collection's rules, waits in the outbox, shows at once and is merged.
public struct RecordAction<Fields: RecordFields>: Sendable {
    /// The last part of its route. The outbox stores it.
    public let name: String
    private let change: @Sendable (inout Fields) -> Void

    /// `change` does to the editable fields what the server will. Where it changes nothing, nothing is sent.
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
