import Foundation
import StrataDomain

/// Makes sure that a failed command is retried only once, even if several processes know about the failure.
///
/// A ticket is an empty file. The process that deletes the file may run the command.
struct RetryTickets {
    private static let mostKept = 100
    let folder: URL

    /// Creates a ticket. Returns nil if the file cannot be written. In that case the failure cannot be saved either, so
    /// no other process knows about it.
    func issue() -> String? {
        try? FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
        // Delete the oldest tickets. Their names begin with the time, so the oldest sort first.
        let earlier = (try? FileManager.default.contentsOfDirectory(atPath: folder.path)) ?? []
        for ticket in earlier.sorted().dropLast(Self.mostKept) { _ = redeem(ticket) }
        let ticket = uniqueID()
        return (try? Data().write(to: URL(filePath: folder.path + "/" + ticket))).map { ticket }
    }

    /// Uses up the ticket. Returns false if it was already used.
    func redeem(_ ticket: String) -> Bool {
        !ticket.contains("/" as Character) && unlink(folder.path + "/" + ticket) == 0
    }
}
