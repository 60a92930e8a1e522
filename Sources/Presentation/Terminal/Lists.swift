import StrataPresentation

/// The record ids in the last table that was shown for each kind of record. The dictionary key is the plural name, such
/// as "items". The user refers to a row as `@N`.
private final class TableRows {
    var ids: [String: [String]] = [:]
}

// Features that all list commands share: row references such as `@2`, and paging.
extension Context {
    package func saveRows(_ ids: [String], of plural: String) throws {
        try memory().object { TableRows() }.ids[plural] = ids
    }

    /// Returns the id that a row reference such as `@2` points to in the last table. Returns nil if `text` is not a row
    /// reference.
    package func id(inRow text: String, of singular: String, plural: String) throws -> String? {
        guard text.hasPrefix("@"), let row = Int(text.dropFirst()) else { return nil }
        guard shell.mode != .oneShot else {
            throw Failure("@\(row) works only inside the shell.", "Give the \(singular)'s id.")
        }
        let ids = try memory().object { TableRows() }.ids[plural] ?? []
        guard row >= 1, row <= ids.count else {
            throw Failure("No table of \(plural) in view has a row \(row).", "Run \(plural) list first.")
        }
        return ids[row - 1]
    }

    /// Remembers the current page, so that `next` and `prev` can continue from it.
    package func savePage(_ number: Int, hasMore: Bool, show: @escaping @MainActor (Int, Context) async throws -> Void)
        throws
    {
        let next: ShellMemory.PageTurn = { try await show(number + 1, $0) }
        let previous: ShellMemory.PageTurn = { try await show(number - 1, $0) }
        try memory().paging = (hasMore ? next : nil, number > 1 ? previous : nil)
    }

}

extension Command {
    /// Returns the `next` and `prev` commands. They suggest the command `list` if no list has been shown yet.
    @MainActor package static func paging(suggesting list: String) -> [Command] {
        func turnPage(_ context: Context, forward: Bool) async throws {
            guard let paging = try context.memory().paging else {
                throw Failure(
                    "This shell has shown no list yet.", "Run \(list) first or, outside the shell, give it --page N.")
            }
            guard let turn = forward ? paging.next : paging.previous else {
                return context.console.notice(forward ? "That was the last page." : "That was the first page.")
            }
            try await turn(context)
        }
        return [
            Command("next", [], "Show the next page of the last list.") { try await turnPage($0, forward: true) },
            Command("prev", [], "Show the page before.") { try await turnPage($0, forward: false) },
        ]
    }
}

/// Returns the footer of a page, such as "21–40 of 57 · next for more". `size` is nil if the list has only one page.
package func pageFooter(number: Int, size: Int?, total: Int, pages: Int, hasMore: Bool, mode: Shell.Mode) -> String {
    let start = (number - 1) * (size ?? 0)
    let end = min(total, start + (size ?? total))
    let place =
        start < end ? "\((start + 1).grouped)–\(end.grouped) of \(total.grouped)" : "The list ends on page \(pages)."
    guard hasMore else { return place }
    return place + (mode == .oneShot ? " · --page \(number + 1) for more" : " · next for more")
}

/// Formats the change to one field, such as `price: 10.00 → 11.00`.
package func change(of field: String, from old: String, to new: String) -> String {
    func short(_ text: String) -> String { text.isEmpty ? "(none)" : Text(text).truncated(to: 60).plain }
    return "\(field): \(short(old)) → \(short(new))"
}
