import Foundation
import StrataDomain

/// Lets each failed command be run again only once, however many processes know of it. A ticket is an empty file, and
/// whoever removes the file has the right to run the command.
struct RetryTickets {
    private static let mostKept = 100
    let folder: URL

    /// Nil if the file cannot be written. No other process can then have heard of the failure either.
    func issue() -> String? {
        try? FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
        // The names begin with the time, so the oldest sort first.
        let earlier = (try? FileManager.default.contentsOfDirectory(atPath: folder.path)) ?? []
        for ticket in earlier.sorted().dropLast(Self.mostKept) { _ = redeem(ticket) }
        let ticket = uniqueID()
        return (try? Data().write(to: URL(filePath: folder.path + "/" + ticket))).map { ticket }
    }

    /// False if the ticket has been used already.
    func redeem(_ ticket: String) -> Bool {
        !ticket.contains("/" as Character) && unlink(folder.path + "/" + ticket) == 0
    }
}
