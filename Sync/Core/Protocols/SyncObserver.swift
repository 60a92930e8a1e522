/// What the library reports while it works.
package enum SyncEvent: Sendable {
    case fetched(records: Int, of: Int?)
    case sent(writes: Int, of: Int)
    case waitingForRateLimit(Duration)
    /// The server has lost changes that the stored copies had. The copies were saved at these paths.
    case serverWentBack(savedCopies: [String])
    /// The server ignored these values of a write that the caller did not ask about.
    case earlierWritePartlySaved([FieldProblem])
}

/// Receives events, on any thread.
package typealias SyncObserver = @Sendable (SyncEvent) -> Void

/// Keeps a stored copy before it is replaced. After a restore, the copy may be all that is left of some records.
package protocol CopyArchive: Sendable {
    /// Writes the confirmed records to a new file.
    /// - Returns: The file's path.
    func save(_ copy: any StoredCopy, of schema: Schema) throws -> String
}
