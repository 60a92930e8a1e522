/// What one user command did to the outbox. The engine holds, resumes and undoes a command as a whole.
package enum LoggedCommand: Equatable, Sendable {
    /// The command added the entries with these numbers.
    case writes(ClosedRange<Int>)
    /// The command merged an edit into a rejected entry. `of` is that entry as it was before the edit.
    case correction(Write, of: OutboxEntry)
    /// The command made a change that `undo` cannot reverse. The text is the name of the command.
    case irreversible(String)

    /// The numbers of the entries that the command added or changed. Nil for an irreversible command.
    package var entries: ClosedRange<Int>? {
        switch self {
        case .writes(let entries): entries
        case .correction(_, let entry): entry.number...entry.number
        case .irreversible: nil
        }
    }
}

/// A write of the user's last command that the server has saved.
package struct SentWrite: Equatable, Sendable {
    /// The write as it was sent, with the record that it was based on.
    package var write: Write
    /// The identity of the record on the server.
    package let record: RecordIdentity
    /// The record's checksum just after the write, which `undo` uses to detect a later change. Nil after a delete.
    package let checksum: Int?

    /// The outbox creates these values for `CommandLog.sentWrite`.
    package init(write: Write, record: RecordIdentity, checksum: Int?) {
        self.write = write
        self.record = record
        self.checksum = checksum
    }
}

/// The history of commands, which is kept even after their entries have been sent. It is in the same database as the
/// outbox.
package protocol CommandLog: Sendable {
    func logCommand(_ command: LoggedCommand) throws
    /// - Returns: The last command that wrote, unless it has been undone.
    func lastCommand() throws -> LoggedCommand?
    /// Call this when a command's only write is withdrawn. The previous command becomes the last command again.
    func forgetCommand(of entry: OutboxEntry) throws
    /// Call this after `undo`. Removes every command from the log, and also the last command's job if it had one.
    func forgetUndoneCommand() throws
    /// Remembers an entry that the server has saved, if it belongs to the last command. `saved` is nil after a delete.
    func logSaved(_ entry: OutboxEntry, as saved: AnyRecord?) throws
    /// - Returns: The last command's write with this entry number, or nil if the server has not saved it.
    func sentWrite(_ number: Int) throws -> SentWrite?
    /// - Returns: The server's ids of the records that these entries of the last command have added.
    func idsAdded(by entries: ClosedRange<Int>) throws -> [String]

    /// Records a job (a command with many writes, such as an import) under a name. The name lets the engine recognize
    /// the job when the user runs the same command again.
    func logJob(_ name: String, entries: ClosedRange<Int>) throws
    /// - Returns: The numbers of the entries that the job added in its latest run.
    func entryNumbers(ofJob name: String) throws -> ClosedRange<Int>?
    /// - Returns: Whether the name of any job starts with `prefix`.
    func hasJob(startingWith prefix: String) throws -> Bool

    /// Marks the entries as held: they are sent only when the user asks for that, and never in the background.
    func hold(_ entries: ClosedRange<Int>) throws
    /// Ends the hold that has exactly these numbers.
    func releaseHold(_ entries: ClosedRange<Int>) throws
    /// - Returns: A lock that tells other processes that the command which started the job is still running.
    func markRunning(_ job: ClosedRange<Int>) throws -> any OutboxLock
    /// - Returns: False once the lock from `markRunning` has been released, or its process has ended.
    func isRunning(_ job: ClosedRange<Int>) throws -> Bool
    /// - Returns: The ranges of held entry numbers. Some of those entries may no longer be in the outbox.
    func holds() throws -> [ClosedRange<Int>]
}
