/// Every record of a list, to go through any number of times. Those of a stored copy are never all in memory.
public struct RecordStream: Sendable {
    /// Calls its argument with each record in turn. It throws `storage` or `cancelled`.
    public let forEachRecord: @Sendable ((AnyRecord) -> Void) throws(AppError) -> Void

    public init(forEachRecord: @escaping @Sendable ((AnyRecord) -> Void) throws(AppError) -> Void) {
        self.forEachRecord = forEachRecord
    }

    public init(_ records: [AnyRecord]) { forEachRecord = { body in records.forEach(body) } }
}
