/// What one command of the user's did to the outbox. A command is the unit that is held, resumed and undone.
package enum LoggedCommand: Equatable, Sendable {
    /// It added these entries.
    case writes(ClosedRange<Int>)
    /// It joined an edit to a rejected entry, which is given as it was before.
    case correction(Write, of: OutboxEntry)
    /// It wrote in a way that `undo` cannot reverse. The text names it.
    case irreversible(String)

    /// The numbers of the entries that it added or changed. Nil for an irreversible one.
    package var entries: ClosedRange<Int>? {
        switch self {
        case .writes(let entries): entries
        case .correction(_, let entry): entry.number...entry.number
        case .irreversible: nil
        }
    }
}

/// A write of the user's last command, as it finally went.
package struct SentWrite: Equatable, Sendable {
    /// The write as it was sent, with the record that it was based on.
    package var write: Write
    /// The record on the server, and its checksum just after the write. That is nil after a delete.
    package let record: RecordIdentity
    /// The record's checksum just after the write, by which `undo` notices a later change. Nil after a delete.
    package let checksum: Int?

    /// The outbox makes one for `CommandLog.sentWrite`.
    package init(write: Write, record: RecordIdentity, checksum: Int?) {
        self.write = write
        self.record = record
        self.checksum = checksum
    }
}

/// What is remembered of commands, also after their entries have left. It is in the same database as the outbox.
package protocol CommandLog: Sendable {
    func logCommand(_ command: LoggedCommand) throws
    /// - Returns: The last command that wrote, unless it has been undone.
    func lastCommand() throws -> LoggedCommand?
    /// For a command whose one write was withdrawn. The command before it is the last one again.
    func forgetCommand(of entry: OutboxEntry) throws
    /// Forgets every command, and the job that the last one was.
    func forgetUndoneCommand() throws
    /// Remembers an entry that the server has saved, if it belongs to the last command. `saved` is nil after a delete.
    func logSaved(_ entry: OutboxEntry, as saved: AnyRecord?) throws
    /// - Returns: An entry of the last command, if the server has it.
    func sentWrite(_ number: Int) throws -> SentWrite?
    /// - Returns: The server's ids of the records that these entries of the last command have added.
    func idsAdded(by entries: ClosedRange<Int>) throws -> [String]

    /// A job is a command with a name, such as the import of one file, by which it is known when it is typed again.
    func logJob(_ name: String, entries: ClosedRange<Int>) throws
    /// - Returns: The numbers of the entries that it last added.
    func entryNumbers(ofJob name: String) throws -> ClosedRange<Int>?
    /// - Returns: Whether any job's name begins so.
    func hasJob(startingWith prefix: String) throws -> Bool

    /// Held entries leave only when the user asks for that.
    func hold(_ entries: ClosedRange<Int>) throws
    /// Ends the hold that has exactly these numbers.
    func releaseHold(_ entries: ClosedRange<Int>) throws
    /// - Returns: A lock that shows other processes that the job's own command is still at work.
    func markRunning(_ job: ClosedRange<Int>) throws -> any OutboxLock
    /// - Returns: False once the lock from `markRunning` has been released, or its process has ended.
    func isRunning(_ job: ClosedRange<Int>) throws -> Bool
    /// - Returns: The numbers that are held. Some may have left the outbox.
    func holds() throws -> [ClosedRange<Int>]
}
